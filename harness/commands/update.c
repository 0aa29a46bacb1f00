#include "commands/update.h"

#include "api/registry.h"
#include "base/hash_map.h"
#include "commands/case_edits.h"
#include "commands/input_inspector.h"
#include "commands/update_known_bugs.h"
#include "corpus/embedded_cases.h"
#include "corpus/listing.h"
#include "corpus/replay_status.h"
#include "system/files.h"
#include "worker/requests.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Each rename costs an execution of the whole file. */
constexpr unsigned MAX_RENAMES_PER_CASE = 64;

struct editable_case {
  struct gnaw_encoded_input input; /* in the original file */
  struct gnaw_case original;
  struct gnaw_byte_buffer text;
  unsigned rename_count;
  bool is_clamped;
};

struct file_update {
  struct gnaw_input_inspector *inspector;
  const char *path;
  GNAW_VECTOR(struct editable_case) cases;
  struct gnaw_byte_buffer reason; /* "LINE: REASON" for the first stale case; empty if none is */
};

static bool reject_update(const struct file_update *update, uint32_t line, const char *reason,
                          struct gnaw_error *error) {
  return gnaw_set_error(error, "%s:%u: cannot be updated automatically: %s", update->path, line,
                        reason);
}

/* Copies the text of a case, with the inspected property's name in its header. */
static bool add_editable_case(struct file_update *update, const struct gnaw_encoded_input *input,
                              struct gnaw_error *error) {
  GNAW_PUSH(&update->cases, (struct editable_case){.input = *input});
  struct editable_case *editable = &update->cases.items[update->cases.count - 1];
  struct gnaw_case *parsed = &editable->original;
  if (!gnaw_parse_case(&(struct gnaw_case_reader){.text = input->bytes, .line = input->line},
                       parsed))
    return reject_update(update, parsed->error_line, parsed->error, error);
  const char *name = update->inspector->property->name;
  if (strcmp(parsed->property, name) != 0) {
    if (gnaw_find_property(parsed->property)) {
      gnaw_set_error(error, "this is a case of '%s', not of '%s'", parsed->property, name);
      return reject_update(update, parsed->line, error->message, error);
    }
    if (update->reason.size == 0)
      gnaw_append_format(&update->reason, "%u: the header names '%s', not '%s'", parsed->line,
                         parsed->property, name);
  }
  size_t name_end_offset = parsed->property_offset + strlen(parsed->property);
  gnaw_append_bytes(&editable->text, input->bytes.data, parsed->property_offset);
  gnaw_append_text(&editable->text, name);
  gnaw_append_bytes(&editable->text, input->bytes.data + name_end_offset,
                    input->bytes.size - name_end_offset);
  return true;
}

/* Executes the case leniently and edits it if it is stale, which sets `is_edited`. */
static bool execute_and_edit(struct file_update *update, struct editable_case *editable,
                             bool *is_edited, struct gnaw_error *error) {
  struct gnaw_input_inspector *inspector = update->inspector;
  struct gnaw_encoded_input input = editable->input;
  input.format = GNAW_FORMAT_LENIENT_CASE;
  input.bytes = gnaw_get_buffer_slice(&editable->text);
  if (!gnaw_inspect_input(inspector, &input, error)) return false;
  const struct gnaw_match_result *match = gnaw_get_worker_match(inspector->worker);
  enum gnaw_execution_status status = inspector->exit_kind == GNAW_EXIT_KIND_FAILED ? GNAW_FAILED
                                      : inspector->exit_kind == GNAW_EXIT_KIND_PASSED
                                          ? GNAW_PASSED
                                          : GNAW_DISCARDED;
  bool is_stale = gnaw_classify_replay(update->path, GNAW_FORMAT_CASE, match, status == GNAW_FAILED,
                                       nullptr) == GNAW_REPLAY_STALE;
  if (is_stale && update->reason.size == 0)
    gnaw_append_format(&update->reason, "%u: %s", match->line, match->reason);
  /* A rename is verified even if the case is no longer stale. */
  bool needs_editor = (is_stale || editable->rename_count > 0) && !editable->is_clamped &&
                      editable->rename_count <= MAX_RENAMES_PER_CASE;
  enum gnaw_edit_status edit_status =
      needs_editor ? gnaw_edit_stale_case(&editable->text, &editable->original,
                                          gnaw_get_worker_trace(inspector->worker), status, error)
                   : GNAW_EDIT_NONE;
  if (edit_status == GNAW_EDIT_NONE)
    return !is_stale || reject_update(update, match->line, match->reason, error);
  if (edit_status == GNAW_EDIT_IMPOSSIBLE) {
    if (is_stale) gnaw_set_error(error, "%s (%s)", match->reason, error->message);
    return reject_update(update, is_stale ? match->line : editable->original.line, error->message,
                         error);
  }
  editable->is_clamped = edit_status == GNAW_EDIT_CLAMPED;
  editable->rename_count += edit_status == GNAW_EDIT_RENAMED;
  *is_edited = true;
  return true;
}

/* Executes all cases in order, repeatedly, until none is stale. */
static bool edit_cases(struct file_update *update, struct gnaw_error *error) {
  bool needs_own_process = update->cases.count > 1, is_valid = true;
  for (bool is_edited = true; is_valid && is_edited;) {
    is_edited = false;
    if (needs_own_process) gnaw_kill_worker(update->inspector->worker);
    for (size_t i = 0; is_valid && i < update->cases.count; i++)
      is_valid = execute_and_edit(update, &update->cases.items[i], &is_edited, error);
  }
  if (needs_own_process) gnaw_kill_worker(update->inspector->worker);
  return is_valid;
}

/* Returns the next nonempty line, or an empty slice at the end of the text. */
static struct gnaw_slice read_next_line(const char **text) {
  *text += strspn(*text, "\r\n");
  struct gnaw_slice line = {.data = (const uint8_t *)*text, .size = strcspn(*text, "\r\n")};
  *text += line.size;
  return line;
}

/* Prints the lines of `text` that remain after removing those of `other_text`, as multisets. */
static void print_line_difference(FILE *output, char sign, const char *text,
                                  const char *other_text) {
  struct gnaw_hash_map counts = {}; /* each count is stored plus 1, since 0 means absent */
  for (struct gnaw_slice line; (line = read_next_line(&other_text)).size > 0;) {
    uint64_t key = gnaw_hash_bytes(line.data, line.size);
    gnaw_set_map_value(&counts, key, GNAW_MAX(gnaw_get_map_value(&counts, key), 1) + 1);
  }
  for (struct gnaw_slice line; (line = read_next_line(&text)).size > 0;) {
    uint64_t key = gnaw_hash_bytes(line.data, line.size), count = gnaw_get_map_value(&counts, key);
    if (count > 1)
      gnaw_set_map_value(&counts, key, count - 1);
    else
      fprintf(output, "  %c %.*s\n", sign, (int)GNAW_MIN(line.size, 200), (const char *)line.data);
  }
  gnaw_free_hash_map(&counts);
}

static bool write_updated_file(const struct file_update *update, struct gnaw_error *error) {
  const struct gnaw_command_config *config = update->inspector->config;
  if (!gnaw_is_physically_below(config->layout.root, update->path))
    return gnaw_set_error(error, "%s:%s; it is not updated, since its path has a symbolic link",
                          update->path, update->reason.data);
  struct gnaw_byte_buffer text = {};
  for (size_t i = 0; i < update->cases.count; i++)
    gnaw_append_bytes(&text, update->cases.items[i].text.data, update->cases.items[i].text.size);
  bool is_written = access(update->path, W_OK) == 0 &&
                    gnaw_write_file(update->path, gnaw_get_buffer_slice(&text));
  if (is_written) {
    const char *old_text = update->inspector->file.content.data;
    fprintf(config->output, "updated %s:%s\n", update->path, update->reason.data);
    print_line_difference(config->output, '-', old_text, gnaw_get_buffer_text(&text));
    print_line_difference(config->output, '+', gnaw_get_buffer_text(&text), old_text);
  } else {
    gnaw_set_error(error, "cannot write '%s': %s", update->path, strerror(errno));
  }
  gnaw_free_buffer(&text);
  return is_written;
}

struct update_counts {
  size_t file_count, updated_count;
};

static bool update_file(struct gnaw_input_inspector *inspector, const char *path,
                        struct update_counts *counts, struct gnaw_error *error) {
  struct gnaw_input_file *file = &inspector->file;
  if (!gnaw_load_input_file(path, file, error)) return false;
  if (!gnaw_requires_strict_replay(path, file->format)) return true;
  counts->file_count++;
  struct file_update update = {.inspector = inspector, .path = path};
  bool is_valid = true;
  for (size_t i = 0; is_valid && i < file->inputs.count; i++)
    is_valid = add_editable_case(&update, &file->inputs.items[i], error);
  is_valid = is_valid && edit_cases(&update, error);
  if (is_valid && update.reason.size > 0) {
    is_valid = write_updated_file(&update, error);
    counts->updated_count += is_valid;
  }
  for (size_t i = 0; i < update.cases.count; i++) {
    gnaw_free_case(&update.cases.items[i].original);
    gnaw_free_buffer(&update.cases.items[i].text);
  }
  free(update.cases.items);
  gnaw_free_buffer(&update.reason);
  return is_valid;
}

/* Executes inspector->file.inputs in order, up to the first failure. */
static void observe_failure(struct gnaw_input_inspector *inspector,
                            struct gnaw_bug_observations *observations) {
  const struct gnaw_input_list *inputs = &inspector->file.inputs;
  for (size_t i = 0; i < inputs->count; i++) {
    if (gnaw_execute_in_worker(inspector->worker, &inputs->items[i], GNAW_LEAK_CHECK_NOW,
                               i == 0 && inputs->count > 1 ? GNAW_RUN_IN_NEW_PROCESS : 0) !=
        GNAW_EXIT_KIND_FAILED)
      continue;
    gnaw_add_bug_observation(observations, inspector->property->name,
                             gnaw_get_worker_failure(inspector->worker));
    gnaw_kill_worker(inspector->worker);
    return;
  }
}

static void observe_saved_failures(struct gnaw_input_inspector *inspector,
                                   const struct gnaw_string_list *files,
                                   struct gnaw_bug_observations *observations) {
  for (size_t i = 0; i < files->count && !gnaw_is_interrupted(); i++)
    if (gnaw_load_input_file(files->items[i], &inspector->file, nullptr))
      observe_failure(inspector, observations);
  for (const struct gnaw_case_ *embedded = nullptr;
       (embedded = gnaw_get_next_embedded_case(inspector->property, embedded));) {
    gnaw_split_file(GNAW_FORMAT_CASE, gnaw_get_embedded_text(embedded), &inspector->file.inputs);
    observe_failure(inspector, observations);
  }
}

void gnaw_run_update_command(const struct gnaw_command_config *config,
                             struct gnaw_string_list *errors) {
  struct gnaw_string_list notes = {};
  gnaw_describe_unreplayed_entries(&config->layout, &notes);
  for (size_t i = 0; i < notes.count; i++) fprintf(config->output, "note: %s\n", notes.items[i]);
  gnaw_free_string_list(&notes);

  struct gnaw_input_inspector inspector = {.config = config};
  struct update_counts counts = {};
  struct gnaw_bug_observations observations = {};
  char *known_bugs_path = gnaw_format_known_bugs_path(&config->layout);
  bool has_known_bugs = config->layout.known_bugs_path || access(known_bugs_path, F_OK) == 0;
  struct gnaw_error error;
  for (size_t i = 0; i < config->properties.count; i++) {
    const struct gnaw_property_ *property = config->properties.items[i];
    struct gnaw_string_list files = {};
    if (!gnaw_list_corpus_files(&config->layout, property->name, &files, &error))
      gnaw_record_command_error(errors, &error);
    gnaw_set_inspected_property(&inspector, property);
    for (size_t j = 0; j < files.count && !gnaw_is_interrupted(); j++)
      if (!update_file(&inspector, files.items[j], &counts, &error))
        gnaw_record_command_error(errors, &error);
    if (has_known_bugs) observe_saved_failures(&inspector, &files, &observations);
    gnaw_free_string_list(&files);
  }
  fprintf(config->output, "%zu of %zu cases updated\n", counts.updated_count, counts.file_count);
  struct gnaw_byte_buffer changes = {};
  /* After an interrupt, a bug that makes an entry ambiguous may not have been observed. */
  if (has_known_bugs && !gnaw_is_interrupted() &&
      !gnaw_update_known_bugs(known_bugs_path, true, &observations, &changes, &error))
    gnaw_record_command_error(errors, &error);
  fputs(gnaw_get_buffer_text(&changes), config->output);
  gnaw_free_buffer(&changes);
  free(known_bugs_path);
  gnaw_free_bug_observations(&observations);
  gnaw_free_input_inspector(&inspector);
}
