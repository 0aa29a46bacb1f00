#include "prove/native_run.h"

#include "decoder/raw_input.h"
#include "prove/compiler.h"
#include "report/console.h"
#include "system/files.h"
#include "tool/exit_status.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <errno.h>
#include <jansson.h>
#include <unistd.h>

struct native_outcome {
  int status;
  const char *output;
  json_t *report; /* of the property, or nullptr */
};

struct gnaw_slice encode_input_file(const struct gnaw_trace *trace) {
  static struct gnaw_byte_buffer file;
  const struct gnaw_slice choices = {trace->choices, trace->choices_size};
  if (!gnaw_starts_with_file(trace)) return choices;
  gnaw_truncate_buffer(&file, 0);
  uint8_t *bytes = (uint8_t *)gnaw_extend_buffer(&file, choices.size + GNAW_TRAILER_MARK_SIZE);
  return (struct gnaw_slice){bytes, gnaw_encode_file_choices(choices, bytes)};
}

/* A known bug is still a counterexample, so the list of them is empty. */
static struct native_outcome run_native_program(const struct prove_config *config,
                                                const char *native_program, const char *property,
                                                const char *flag) {
  const char *report_path = get_temporary_path("report.json");
  unlink(report_path);
  string_list command = {};
  GNAW_PUSH(&command, native_program);
  GNAW_PUSH(&command, format_text("--property=%s", property));
  GNAW_PUSH(&command, format_text("--json=%s", report_path));
  GNAW_PUSH(&command, "--known=/dev/null");
  if (flag) GNAW_PUSH(&command, flag);
  if (config->corpus_directory)
    GNAW_PUSH(&command, format_text("--corpus=%s", config->corpus_directory));
  struct native_outcome outcome = {};
  outcome.status = run_and_capture(command, &outcome.output);
  json_t *report = json_load_file(report_path, JSON_ALLOW_NUL, nullptr);
  outcome.report = json_array_get(json_object_get(report, "properties"), 0);
  return outcome;
}

static char *copy_member(const json_t *object, const char *key) {
  return g_strdup(json_string_value(json_object_get(object, key)));
}

static void append_member(struct gnaw_byte_buffer *buffer, const json_t *object, const char *key) {
  const json_t *text = json_object_get(object, key);
  gnaw_append_bytes(buffer, json_string_value(text), json_string_length(text));
}

static struct gnaw_finding_report *read_finding(const json_t *failure) {
  struct gnaw_finding_report *finding = gnaw_allocate(1, sizeof *finding);
  const json_t *shrinking = json_object_get(failure, "shrink");
  *finding = (struct gnaw_finding_report){
      .state = json_is_true(json_object_get(failure, "flaky")) ? GNAW_FINDING_FLAKY
                                                               : GNAW_FINDING_CONFIRMED,
      .failure = {.id = copy_member(failure, "id"),
                  .kind = copy_member(failure, "kind"),
                  .location = copy_member(failure, "where"),
                  .condition = copy_member(failure, "condition"),
                  .detail = copy_member(failure, "detail")},
      .shrinking = {.steps = (uint64_t)json_integer_value(json_object_get(shrinking, "steps")),
                    .executions =
                        (uint64_t)json_integer_value(json_object_get(shrinking, "executions")),
                    .seconds = json_number_value(json_object_get(shrinking, "seconds")),
                    .has_run = true,
                    .is_cut_short = !json_is_true(json_object_get(shrinking, "complete"))},
      .case_count = 1,
      .saved_path = copy_member(failure, "file")};
  finding->failure.summary =
      g_strdup_printf("%s at %s", finding->failure.kind, finding->failure.location);
  append_member(&finding->case_text, failure, "case");
  append_member(&finding->output, failure, "output");
  const json_t *stack = json_object_get(failure, "stack");
  for (size_t i = 0; i < json_array_size(stack); i++)
    GNAW_PUSH(&finding->failure.stack,
              (struct gnaw_report_frame){copy_member(json_array_get(stack, i), "function"),
                                         copy_member(json_array_get(stack, i), "where")});
  return finding;
}

/* Omits the lines that name the temporary program or input, and the status line of a search. */
static void print_native_report(const char *output) {
  const char *directory = get_temporary_path("");
  g_auto(GStrv) lines = g_strsplit(output, "\n", 0);
  GString *text = g_string_new("");
  for (char **line = lines; *line; line++)
    if (!((g_str_has_prefix(*line, "from:") || g_str_has_prefix(*line, "replay:")) &&
          strstr(*line, directory)) &&
        !strstr(*line, " replayed from ") && (**line || line[1]))
      g_string_append_printf(text, "%s\n", *line);
  gnaw_print_status(finish_text(text));
}

static bool adopt_failure(struct native_outcome outcome, struct gnaw_property_result *result) {
  const json_t *failures = json_object_get(outcome.report, "failures");
  if (outcome.status != TOOL_EXIT_FAILED || json_array_size(failures) == 0) return false;
  for (size_t i = 0; i < json_array_size(failures); i++)
    GNAW_PUSH(&result->findings, read_finding(json_array_get(failures, i)));
  print_native_report(outcome.output);
  gnaw_set_status(result, GNAW_STATUS_FAILED, "%s", result->findings.items[0]->failure.summary);
  return true;
}

const char *confirm_failure(const struct prove_config *config, const struct gnaw_trace *trace,
                            struct gnaw_property_result *result) {
  const char *errors, *native_program = get_native_program(config, &errors);
  if (!native_program) return format_text("the native program does not build:\n%s", errors);
  const char *input_path = get_temporary_path("counterexample");
  if (!gnaw_write_file(input_path, encode_input_file(trace)))
    raise_error("cannot write %s: %s", input_path, strerror(errno));
  const struct native_outcome outcome = run_native_program(config, native_program, result->name,
                                                           format_text("--shrink=%s", input_path));
  if (adopt_failure(outcome, result)) return nullptr;
  if (outcome.status != TOOL_EXIT_USAGE || strstr(outcome.output, "nothing to shrink"))
    return "the native program does not fail on that input";
  const char *message = outcome.output + (g_str_has_prefix(outcome.output, "gnaw: ") ? 6 : 0);
  gnaw_set_status(result, GNAW_STATUS_ERROR, "%s", g_strchomp(g_strdup(message)));
  return nullptr;
}

bool search_natively(const struct prove_config *config, struct gnaw_property_result *result) {
  const char *errors, *native_program = get_native_program(config, &errors);
  return native_program &&
         adopt_failure(run_native_program(config, native_program, result->name, nullptr), result);
}
