#include "commands/reproducer/command.h"

#include "base/text.h"
#include "commands/input_inspector.h"
#include "commands/reproducer/c_outline.h"
#include "commands/reproducer/detection.h"
#include "commands/reproducer/source_merger.h"
#include "commands/reproducer/statements.h"
#include "commands/reproducer/value_table.h"
#include "crash/bug_identity.h"
#include "execution/raw_target.h"
#include "system/generated_file.h"

#include <stdlib.h>

static const char raw_harness_property[] = {
#embed "embedded/raw_harness.inc" suffix(, 0)
};

struct reproducer_export {
  struct gnaw_input_inspector inspector;
  struct gnaw_reproducer reproducer;
  struct gnaw_failure failure; /* of the first case that fails */
  struct gnaw_source_paths paths;
  struct gnaw_source_units sources;
  struct gnaw_byte_buffer statements; /* that replace the property; or empty */
  struct gnaw_byte_buffer source, comment, program;
};

/* gnaw sees a crash in any process of the case, and a reproducer only one in its own. */
static bool may_be_failure_of_child(const struct gnaw_worker *worker) {
  enum gnaw_failure_kind kind = gnaw_get_worker_failure(worker)->kind;
  return worker->config.shared->has_forked && kind >= GNAW_FAILURE_ASSERT &&
         kind <= GNAW_FAILURE_UNDEFINED;
}

static bool record_inspected_case(struct gnaw_input_inspector *inspector,
                                  struct gnaw_error *error) {
  struct reproducer_export *export = inspector->context;
  const struct gnaw_trace *trace = gnaw_get_worker_trace(inspector->worker);
  if (export->failure.kind != GNAW_NO_FAILURE) return true;
  if (inspector->exit_kind == GNAW_EXIT_KIND_DISCARDED)
    return gnaw_set_error(error, "'%s' tests nothing, since the property discards it",
                          inspector->file.path);
  if (gnaw_active_recording->is_truncated)
    return gnaw_set_error(error, "the case records more than %zu MiB",
                          GNAW_MAX_RECORDING_SIZE >> 20);
  if (inspector->exit_kind == GNAW_EXIT_KIND_FAILED) {
    if (may_be_failure_of_child(inspector->worker))
      return gnaw_set_error(error, "the case forks and crashes, and a reproducer would not see the "
                                   "crash of a child; use --regression");
    export->failure = *gnaw_get_worker_failure(inspector->worker);
  }
  struct gnaw_byte_buffer table = {};
  gnaw_print_trace_values(&table, trace, gnaw_active_recording);
  GNAW_PUSH(&export->reproducer.value_tables, table.data);
  for (uint32_t i = 0; i < trace->draw_count; i++)
    gnaw_add_source_location(&export->paths, trace->draws[i].site->location);
  if (inspector->file.inputs.count > 1) gnaw_active_recording->size = 0;
  return true;
}

/* Sets export->source. The recorded statements replace the property if they can. */
static void merge_property_source(struct reproducer_export *export) {
  struct gnaw_reproducer *reproducer = &export->reproducer;
  struct gnaw_byte_buffer *statements = &export->statements;
  struct gnaw_error reason = {};
  if (export->failure.kind != GNAW_NO_FAILURE &&
      !gnaw_print_recorded_statements(statements, gnaw_get_worker_trace(export->inspector.worker),
                                      gnaw_active_recording, export->sources.is_cxx, &reason))
    gnaw_truncate_buffer(statements, 0);
  if (!gnaw_merge_source_units(&export->source, &export->sources, reproducer->property,
                               statements->size > 0 ? statements->data : nullptr)) {
    gnaw_set_error(&reason, "a macro or a directive is part of the property's definition");
    gnaw_truncate_buffer(statements, 0);
  }
  if (statements->size > 0) {
    gnaw_free_string_list(&reproducer->value_tables);
    gnaw_push_string(&reproducer->value_tables, "{REPRO_END}");
  }
  if (*reason.message)
    fprintf(export->inspector.config->output,
            "note: the reproducer holds the property, and not its recorded statements, since %s\n",
            reason.message);
  if (reproducer->is_raw_harness) gnaw_append_format(&export->source, "\n%s", raw_harness_property);
  reproducer->source = gnaw_get_buffer_slice(&export->source);
}

/* Appends the start of `text`, with `indent` before each line. */
static void print_comment_excerpt(struct gnaw_byte_buffer *out, const char *indent,
                                  const char *text) {
  constexpr size_t MAX_LINE_COUNT = 30;
  constexpr size_t MAX_LINE_LENGTH = 200;
  for (size_t count = 0; *text && count < MAX_LINE_COUNT; count++) {
    size_t length = strcspn(text, "\n");
    gnaw_append_format(out, "%s%.*s%s\n", indent, (int)GNAW_MIN(length, MAX_LINE_LENGTH), text,
                       length > MAX_LINE_LENGTH ? "..." : "");
    text += length + (text[length] == '\n');
  }
  if (*text) gnaw_append_format(out, "%s...\n", indent);
}

static void describe_exported_case(struct reproducer_export *export) {
  struct gnaw_byte_buffer *comment = &export->comment;
  const struct gnaw_failure *failure = &export->failure;
  const char *location = gnaw_get_base_name(gnaw_get_failure_location(failure));
  if (failure->kind == GNAW_NO_FAILURE) {
    gnaw_append_format(comment, "Runs %s on an input that passed when this was written.\n",
                       export->reproducer.property);
  } else {
    gnaw_append_format(comment, "Reproduces this failure of %s:\n\n  %s%s%s%s%s\n",
                       export->reproducer.property, failure->name, *location ? " at " : "",
                       location, *failure->text.condition ? ": " : "", failure->text.condition);
    print_comment_excerpt(comment, "  ", failure->text.detail);
  }
  /* The first line of a case is its header. */
  const char *values = strchr(export->inspector.printed_text.data, '\n') + 1;
  if (export->statements.size > 0) {
    gnaw_append_text(comment,
                     "\nIt runs these statements, which follow the support code below:\n\n");
    print_comment_excerpt(comment, "", export->statements.data);
  } else if (*values) {
    gnaw_append_text(comment,
                     "\nThe test follows the support code below, and draws these values:\n\n");
    print_comment_excerpt(comment, "  ", values);
  }
}

static void describe_compilation(struct reproducer_export *export, const char *output_path) {
  struct gnaw_byte_buffer *comment = &export->comment;
  const char *flag = gnaw_get_sanitizer_flag(export->reproducer.sanitizer);
  gnaw_append_format(comment,
                     "\nCompile it with %sthe code under test, and with that code's flags and "
                     "libraries:\n\n  %s -g %s%s",
                     export->reproducer.is_raw_harness ? "the harness and " : "",
                     export->sources.is_cxx ? "c++" : "cc", flag, *flag ? " " : "");
  gnaw_print_shell_word(comment, gnaw_get_base_name(output_path));
  gnaw_append_text(comment, " ...");
  struct gnaw_c_lexer lexer = {.source = export->reproducer.source};
  for (struct gnaw_slice word; gnaw_read_c_identifier(&lexer, &word);) {
    constexpr int PREFIX_SIZE = sizeof "__wrap_" - 1;
    if (!gnaw_has_c_prefix(word, "__wrap_")) continue;
    char *wrap = gnaw_format_text(" -Wl,--wrap=%.*s ", (int)word.size - PREFIX_SIZE,
                                  word.data + PREFIX_SIZE);
    if (!strstr(comment->data, wrap)) gnaw_append_text(comment, wrap);
    free(wrap);
  }
  gnaw_append_text(comment, "\n\nIt exits with 0 only if the case passes.");
  for (size_t i = 0; i < export->sources.units.count; i++)
    gnaw_append_format(comment, "%s%s", i ? ", " : " Do not also compile what it contains: ",
                       gnaw_get_base_name(export->sources.units.items[i].path));
  gnaw_append_text(comment, "\n");
}

/* Fails if the program calls a function or macro of gnaw that it does not define. */
static bool check_gnaw_calls(struct gnaw_slice program, struct gnaw_error *error) {
  struct gnaw_c_outline outline = {};
  gnaw_outline_c_source(&outline, program);
  struct gnaw_hash_map declared = {};
  for (size_t i = 0; i < outline.names.count; i++) {
    struct gnaw_slice name = outline.names.items[i].text;
    gnaw_set_map_value(&declared, gnaw_hash_bytes(name.data, name.size), 1);
  }
  struct gnaw_c_lexer lexer = {.source = program};
  struct gnaw_slice word;
  bool is_missing = false;
  while (!is_missing && gnaw_read_c_identifier(&lexer, &word))
    is_missing = (gnaw_has_c_prefix(word, "gnaw_") || gnaw_has_c_prefix(word, "GNAW_")) &&
                 gnaw_is_c_word(gnaw_peek_c_token(lexer).text, "(") &&
                 !gnaw_get_map_value(&declared, gnaw_hash_bytes(word.data, word.size));
  gnaw_free_hash_map(&declared);
  gnaw_free_c_outline(&outline);
  return !is_missing ||
         gnaw_set_error(
             error,
             "a reproducer cannot replace %.*s, which needs gnaw's library; use --regression",
             (int)word.size, word.data);
}

static bool export_reproducer(struct reproducer_export *export, const char *output_path,
                              const char *input_path, struct gnaw_error *error) {
  struct gnaw_reproducer *reproducer = &export->reproducer;
  if (!gnaw_check_generated_path(output_path, error) ||
      !gnaw_inspect_file(&export->inspector, input_path, error))
    return false;
  const struct gnaw_property_ *property = export->inspector.property;
  reproducer->property = property->name;
  reproducer->is_raw_harness = gnaw_get_raw_target() != nullptr;
  if (!gnaw_load_source_units(&export->sources, &export->paths,
                              reproducer->is_raw_harness ? nullptr : property->location, error))
    return false;
  reproducer->replay.is_cxx = export->sources.is_cxx;
  struct gnaw_detection_texts texts;
  gnaw_configure_detection(reproducer, &texts, &export->failure,
                           &export->inspector.worker->config.limits);
  merge_property_source(export);
  describe_exported_case(export);
  describe_compilation(export, output_path);
  reproducer->comment = export->comment.data;
  gnaw_print_reproducer(&export->program, reproducer);
  struct gnaw_slice program = gnaw_get_buffer_slice(&export->program);
  if (!check_gnaw_calls(program, error) || !gnaw_write_generated_file(output_path, program, error))
    return false;
  if (export->failure.kind == GNAW_NO_FAILURE)
    fprintf(export->inspector.config->output,
            "note: %s passes in this program, so its reproducer shows no failure with this code\n",
            input_path);
  return true;
}

void gnaw_run_reproducer_command(const struct gnaw_command_config *config, const char *output_path,
                                 const char *input_path, struct gnaw_string_list *errors) {
  struct reproducer_export *export = gnaw_allocate(1, sizeof *export);
  export->inspector = (struct gnaw_input_inspector){
      .config = config, .checks_leaks = true, .on_input = record_inspected_case, .context = export};
  gnaw_init_source_paths(&export->paths);
  gnaw_active_recording = gnaw_map_pages(sizeof *gnaw_active_recording, GNAW_SHARED);
  struct gnaw_error error;
  if (!export_reproducer(export, output_path, input_path, &error))
    gnaw_record_command_error(errors, &error);
  gnaw_free_input_inspector(&export->inspector);
  gnaw_unmap_pages(gnaw_active_recording, sizeof *gnaw_active_recording);
  gnaw_active_recording = nullptr;
  gnaw_free_string_list(&export->reproducer.value_tables);
  gnaw_free_source_paths(&export->paths);
  gnaw_free_source_units(&export->sources);
  gnaw_free_buffer(&export->statements);
  gnaw_free_buffer(&export->source);
  gnaw_free_buffer(&export->comment);
  gnaw_free_buffer(&export->program);
  free(export);
}
