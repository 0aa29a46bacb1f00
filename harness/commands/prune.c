#include "commands/prune.h"

#include "base/text.h"
#include "commands/coverage_merge.h"
#include "commands/input_inspector.h"
#include "corpus/listing.h"
#include "corpus/saving.h"
#include "system/directory_tree.h"
#include "worker/requests.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct pruner {
  struct gnaw_input_inspector inspector;
  struct gnaw_hash_map link_targets; /* identities of the files that symbolic links lead to */
};

struct pruned_directory {
  const char *root, *path;
  bool is_working_corpus;
  struct gnaw_string_list baseline; /* files that stay, and whose coverage counts */
  struct gnaw_string_list candidates;
  struct gnaw_hash_map candidate_hashes; /* of their content, when they were executed */
  size_t deleted_count, moved_count;
};

/* Returns 0 if `path` does not exist. */
static uint64_t get_file_identity(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 ? gnaw_mix_bits(gnaw_mix_bits(status.st_dev) ^ status.st_ino) : 0;
}

static void add_link_targets_below(struct pruner *pruner, const char *root, const char *directory) {
  struct gnaw_string_list files = {};
  gnaw_list_files(directory, &files);
  for (size_t i = 0; i < files.count; i++)
    if (!gnaw_is_physically_below(root, files.items[i]))
      gnaw_set_map_value(&pruner->link_targets, get_file_identity(files.items[i]), 1);
  gnaw_free_string_list(&files);
}

/* Covers unselected properties too, whose links may lead into a selected one's directory. Each
 * subdirectory is also listed alone, since one listing visits a linked directory only once. */
static void add_link_targets(struct pruner *pruner, const char *root) {
  struct gnaw_string_list names = {};
  add_link_targets_below(pruner, root, root);
  gnaw_list_directories(root, &names);
  for (size_t i = 0; i < names.count; i++) {
    char *directory = gnaw_format_text("%s/%s", root, names.items[i]);
    add_link_targets_below(pruner, root, directory);
    free(directory);
  }
  gnaw_free_string_list(&names);
}

/* An artifact that passes here is a regression test, or fails under another sanitizer. */
static bool is_failure_artifact(const char *path) {
  static const char *const prefixes[] = {"crash-",     "leak-",           "timeout-",    "oom-",
                                         "slow-unit-", "minimized-from-", "clusterfuzz-"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(prefixes); i++)
    if (gnaw_has_prefix(gnaw_get_base_name(path), prefixes[i])) return true;
  return false;
}

static uint64_t hash_file_content(const struct gnaw_input_file *file) {
  return gnaw_hash_bytes(file->content.data, file->content.size);
}

/* A file that is neither a candidate nor in the baseline stays, and takes no part in the merge. */
static void classify_file(struct pruner *pruner, struct pruned_directory *directory,
                          const char *path) {
  struct gnaw_input_file *file = &pruner->inspector.file;
  struct gnaw_worker *worker = pruner->inspector.worker;
  if (!gnaw_load_input_file(path, file, nullptr) || file->inputs.count > 1 ||
      file->content.size > GNAW_MAX_MERGED_INPUT_SIZE)
    return;
  enum gnaw_exit_kind exit_kind =
      gnaw_execute_in_worker(worker, file->inputs.items, GNAW_LEAK_CHECK_NOW, 0);
  if (exit_kind != GNAW_EXIT_KIND_PASSED && exit_kind != GNAW_EXIT_KIND_DISCARDED) {
    gnaw_kill_worker(worker);
  } else if (!gnaw_requires_strict_replay(path, file->format) && !is_failure_artifact(path) &&
             gnaw_is_physically_below(directory->root, path) &&
             !gnaw_get_map_value(&pruner->link_targets, get_file_identity(path))) {
    gnaw_push_string(&directory->candidates, path);
    gnaw_set_map_value(&directory->candidate_hashes, hash_file_content(file), 1);
  } else if (exit_kind == GNAW_EXIT_KIND_PASSED) {
    gnaw_push_string(&directory->baseline, path);
  }
}

static bool remove_loaded_file(const struct gnaw_input_file *file,
                               struct pruned_directory *directory, const char *backup_directory,
                               struct gnaw_error *error) {
  bool needs_backup = !directory->is_working_corpus || !gnaw_has_digest_name(file->path);
  if (needs_backup) {
    char *backup_path = gnaw_save_new_file(backup_directory, gnaw_get_base_name(file->path), "",
                                           gnaw_get_buffer_slice(&file->content), nullptr);
    if (!backup_path)
      return gnaw_set_error(error, "cannot move '%s' to '%s': %s", file->path, backup_directory,
                            strerror(errno));
    /* The backup directory is itself in the corpus if the two roots overlap. */
    bool is_same_file = get_file_identity(backup_path) == get_file_identity(file->path);
    free(backup_path);
    if (is_same_file) return true;
  }
  if (unlink(file->path) != 0)
    return gnaw_set_error(error, "cannot remove '%s': %s", file->path, strerror(errno));
  directory->moved_count += needs_backup;
  directory->deleted_count += !needs_backup;
  return true;
}

/* Removes the candidates that the merge did not select, and all but one of equal selected ones. */
static bool remove_redundant_files(struct pruner *pruner, struct pruned_directory *directory,
                                   const char *backup_directory, struct gnaw_error *error) {
  enum : uint64_t { UNSELECTED, SELECTED, RETAINED };
  struct gnaw_input_file *file = &pruner->inspector.file;
  struct gnaw_hash_map selection = {};
  bool is_valid = gnaw_merge_by_coverage(pruner->inspector.property->name, &directory->baseline,
                                         &directory->candidates, &selection, error);
  if (is_valid && selection.count == 0 && directory->baseline.count == 0)
    is_valid = gnaw_set_error(error, "no input has any coverage; is the code instrumented?");
  for (size_t i = 0; is_valid && i < directory->candidates.count && !gnaw_is_interrupted(); i++) {
    if (!gnaw_load_input_file(directory->candidates.items[i], file, nullptr)) continue;
    uint64_t hash = hash_file_content(file);
    if (!gnaw_get_map_value(&directory->candidate_hashes, hash)) continue; /* modified since */
    if (gnaw_get_map_value(&selection, hash) == SELECTED)
      gnaw_set_map_value(&selection, hash, RETAINED);
    else
      is_valid = remove_loaded_file(file, directory, backup_directory, error);
  }
  gnaw_free_hash_map(&selection);
  return is_valid;
}

static void prune_directory(struct pruner *pruner, struct pruned_directory directory,
                            struct gnaw_string_list *errors) {
  const struct gnaw_command_config *config = pruner->inspector.config;
  char *backup_directory = gnaw_format_text(
      "%s/pruned-inputs/%s", gnaw_get_work_root(&config->layout), pruner->inspector.property->name);
  struct gnaw_string_list files = {};
  struct gnaw_error error;
  if (!gnaw_list_corpus_directory(directory.path, &files, &error))
    gnaw_record_command_error(errors, &error);
  for (size_t i = 0; i < files.count && !gnaw_is_interrupted(); i++)
    classify_file(pruner, &directory, files.items[i]);
  /* The worker may hold a lock or a port that the merge process needs. */
  gnaw_kill_worker(pruner->inspector.worker);
  if (directory.candidates.count > 0 && !gnaw_is_interrupted() &&
      !remove_redundant_files(pruner, &directory, backup_directory, &error)) {
    gnaw_set_error(&error, "cannot prune '%s': %s", directory.path, error.message);
    gnaw_record_command_error(errors, &error);
  }
  if (files.count > 0)
    fprintf(config->output, "%s: removed %zu of %zu files\n", directory.path,
            directory.deleted_count + directory.moved_count, files.count);
  if (directory.moved_count > 0)
    fprintf(config->output, "  %zu of them moved to %s\n", directory.moved_count, backup_directory);
  gnaw_free_string_list(&files);
  gnaw_free_string_list(&directory.baseline);
  gnaw_free_string_list(&directory.candidates);
  gnaw_free_hash_map(&directory.candidate_hashes);
  free(backup_directory);
}

void gnaw_run_prune_command(const struct gnaw_command_config *config,
                            struct gnaw_string_list *errors) {
  const struct gnaw_corpus_layout *layout = &config->layout;
  const char *work_root = gnaw_get_work_root(layout);
  struct pruner pruner = {.inspector = {.config = config}};
  add_link_targets(&pruner, layout->root);
  add_link_targets(&pruner, work_root);
  for (size_t i = 0; i < config->properties.count; i++) {
    const struct gnaw_property_ *property = config->properties.items[i];
    char *corpus_directory = gnaw_format_corpus_directory(layout, property->name);
    char *work_directory = gnaw_format_work_directory(layout, property->name);
    gnaw_set_inspected_property(&pruner.inspector, property);
    prune_directory(
        &pruner, (struct pruned_directory){.root = layout->root, .path = corpus_directory}, errors);
    prune_directory(&pruner,
                    (struct pruned_directory){
                        .root = work_root, .path = work_directory, .is_working_corpus = true},
                    errors);
    free(corpus_directory);
    free(work_directory);
  }
  gnaw_free_hash_map(&pruner.link_targets);
  gnaw_free_input_inspector(&pruner.inspector);
}
