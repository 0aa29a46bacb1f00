#include "commands/input_inspector.h"

#include "base/text.h"
#include "case_format/print.h"
#include "corpus/replay_status.h"
#include "corpus/saving.h"
#include "crash/symbolizer.h"
#include "worker/requests.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

void gnaw_set_inspected_property(struct gnaw_input_inspector *inspector,
                                 const struct gnaw_property_ *property) {
  if (inspector->property == property) return;
  gnaw_free_worker(inspector->worker);
  inspector->property = property;
  inspector->worker = gnaw_create_worker(&inspector->config->worker, property);
}

bool gnaw_inspect_input(struct gnaw_input_inspector *inspector,
                        const struct gnaw_encoded_input *input, struct gnaw_error *error) {
  struct gnaw_worker *worker = inspector->worker;
  inspector->exit_kind = gnaw_execute_in_worker(
      worker, input, inspector->checks_leaks ? GNAW_LEAK_CHECK_NOW : GNAW_LEAK_CHECK_NEVER,
      GNAW_RUN_WITH_NOTES);
  if (inspector->exit_kind == GNAW_EXIT_KIND_INTERRUPTED)
    return gnaw_set_error(error, "interrupted");
  if (inspector->exit_kind == GNAW_EXIT_KIND_USAGE_ERROR)
    return gnaw_describe_usage_error(inspector->property, gnaw_get_worker_result(worker), error);
  /* A failure may have corrupted the state of the process. */
  if (inspector->exit_kind == GNAW_EXIT_KIND_FAILED) gnaw_kill_worker(worker);
  return true;
}

void gnaw_print_inspected_case(struct gnaw_input_inspector *inspector) {
  if (inspector->printed_text.size > 0) gnaw_append_text(&inspector->printed_text, "\n");
  gnaw_print_symbolized_case(&inspector->printed_text, inspector->property->name,
                             gnaw_get_worker_trace(inspector->worker), gnaw_print_code_address);
}

static bool inspect_file_input(struct gnaw_input_inspector *inspector,
                               const struct gnaw_encoded_input *input, struct gnaw_error *error) {
  if (!gnaw_inspect_input(inspector, input, error)) return false;
  const struct gnaw_match_result *match = gnaw_get_worker_match(inspector->worker);
  enum gnaw_replay_status status =
      gnaw_classify_replay(inspector->file.path, input->format, match,
                           inspector->exit_kind == GNAW_EXIT_KIND_FAILED, error);
  if (status == GNAW_REPLAY_STALE) return false;
  if (match->status == GNAW_MATCH_STALE) inspector->is_valid_case_file = false;
  gnaw_print_inspected_case(inspector);
  if (status == GNAW_REPLAY_HAS_UNREAD_VALUES)
    gnaw_append_format(&inspector->printed_text, "# note: line %u: %s\n", match->line,
                       match->reason);
  return !inspector->on_input || inspector->on_input(inspector, error);
}

bool gnaw_inspect_file(struct gnaw_input_inspector *inspector, const char *path,
                       struct gnaw_error *error) {
  struct gnaw_input_file *file = &inspector->file;
  if (!gnaw_load_input_file(path, file, error)) return false;
  const struct gnaw_property_ *property =
      gnaw_resolve_input_property(file, &inspector->config->properties, error);
  if (!property) return false;
  gnaw_set_inspected_property(inspector, property);
  gnaw_truncate_buffer(&inspector->printed_text, 0);
  inspector->is_valid_case_file = gnaw_requires_strict_replay(path, file->format) &&
                                  strlen(file->content.data) == file->content.size;
  bool needs_own_process = file->inputs.count > 1, is_inspected = true;
  if (needs_own_process) gnaw_kill_worker(inspector->worker);
  for (size_t i = 0; is_inspected && i < file->inputs.count; i++)
    is_inspected = inspect_file_input(inspector, &file->inputs.items[i], error);
  if (needs_own_process) gnaw_kill_worker(inspector->worker);
  return is_inspected;
}

const struct gnaw_byte_buffer *
gnaw_get_inspected_text(const struct gnaw_input_inspector *inspector) {
  return inspector->is_valid_case_file ? &inspector->file.content : &inspector->printed_text;
}

const struct gnaw_draw *gnaw_find_inspected_string(const struct gnaw_input_inspector *inspector,
                                                   const char *name) {
  const struct gnaw_trace *trace = gnaw_get_worker_trace(inspector->worker);
  for (const struct gnaw_draw *draw = trace->draws; draw < trace->draws + trace->draw_count; draw++)
    if (gnaw_is_string(draw) && strcmp(draw->site->name, name) == 0) return draw;
  return nullptr;
}

bool gnaw_save_inspected_case(const struct gnaw_input_inspector *inspector, const char *directory,
                              const char *source_path, struct gnaw_error *error) {
  constexpr size_t max_stem_length = 200;
  const char *name = gnaw_get_base_name(source_path);
  name += strspn(name, "."); /* a hidden file would not be replayed */
  size_t stem_length = strlen(name) - (gnaw_is_case_path(name) ? strlen(".case") : 0);
  char *stem = gnaw_format_text("%.*s", (int)GNAW_MIN(stem_length, max_stem_length), name);
  char *path = gnaw_save_case(directory, *stem ? stem : "input",
                              gnaw_get_buffer_slice(gnaw_get_inspected_text(inspector)));
  bool is_saved = path != nullptr;
  if (is_saved)
    fprintf(inspector->config->output, "%s -> %s\n", source_path, path);
  else
    gnaw_set_error(error, "cannot save '%s' in '%s': %s", source_path, directory, strerror(errno));
  free(stem);
  free(path);
  return is_saved;
}

void gnaw_free_input_inspector(struct gnaw_input_inspector *inspector) {
  gnaw_free_worker(inspector->worker);
  gnaw_free_input_file(&inspector->file);
  gnaw_free_buffer(&inspector->printed_text);
}
