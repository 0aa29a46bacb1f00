#include "commands/coverage_merge.h"

#include "base/temporary_directory.h"
#include "corpus/input_format.h"
#include "system/directory_tree.h"
#include "system/files.h"
#include "system/subprocess.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool link_to_file(const char *link_path, const char *path, struct gnaw_error *error) {
  char *target = realpath(path, nullptr);
  bool is_linked = (target && symlink(target, link_path) == 0) ||
                   gnaw_set_error(error, "cannot link to '%s' in '%s': %s", path,
                                  gnaw_get_temporary_root(), strerror(errno));
  free(target);
  return is_linked;
}

static bool link_to_files(const char *directory, const struct gnaw_string_list *paths,
                          struct gnaw_error *error) {
  bool is_linked = gnaw_make_directory(directory) ||
                   gnaw_set_error(error, "cannot create '%s': %s", directory, strerror(errno));
  for (size_t i = 0; is_linked && i < paths->count; i++) {
    char *link_path = gnaw_format_text("%s/%zu", directory, i);
    is_linked = link_to_file(link_path, paths->items[i], error);
    free(link_path);
  }
  return is_linked;
}

static bool run_merge(const struct gnaw_string_list *arguments, struct gnaw_error *error) {
  constexpr size_t max_quoted_size = 4096;
  struct gnaw_byte_buffer output = {};
  int status = gnaw_run_subprocess((const char *const *)arguments->items, &output, true, error);
  const char *log = gnaw_get_buffer_text(&output);
  /* libFuzzer restarts after an input that crashes, omits that input, and exits with 0. */
  bool is_merged = status == 0 && !strstr(log, "MERGE-OUTER: attempt 2");
  if (!is_merged && status != -1)
    gnaw_set_error(error, "libFuzzer's merge failed:\n%s",
                   log + output.size - GNAW_MIN(output.size, max_quoted_size));
  gnaw_free_buffer(&output);
  return is_merged;
}

/* libFuzzer copies each input that it selects into `directory`, named by its digest. */
static bool read_selected_hashes(const char *directory, struct gnaw_hash_map *hashes,
                                 struct gnaw_error *error) {
  struct gnaw_string_list files = {};
  struct gnaw_byte_buffer content = {};
  bool is_read = gnaw_list_files(directory, &files);
  for (size_t i = 0; is_read && i < files.count; i++)
    if (gnaw_has_digest_name(files.items[i]) &&
        (is_read = gnaw_read_file(files.items[i], &content)))
      gnaw_set_map_value(hashes, gnaw_hash_bytes(content.data, content.size), 1);
  if (!is_read) gnaw_set_error(error, "cannot read the merged corpus: %s", strerror(errno));
  gnaw_free_buffer(&content);
  gnaw_free_string_list(&files);
  return is_read;
}

static bool merge_in_directory(const char *root, const char *property_name,
                               const struct gnaw_string_list *baseline,
                               const struct gnaw_string_list *candidates,
                               struct gnaw_hash_map *selected_hashes, struct gnaw_error *error) {
  char *program = gnaw_format_text("%s/program", root);
  char *merged_directory = gnaw_format_text("%s/merged", root);
  char *candidate_directory = gnaw_format_text("%s/candidates", root);
  struct gnaw_string_list arguments = {};
  GNAW_PUSH(&arguments, program);
  GNAW_PUSH(&arguments, gnaw_format_text("--property=%s", property_name));
  gnaw_push_string(&arguments, "-merge=1");
  GNAW_PUSH(&arguments, gnaw_format_text("-merge_control_file=%s/control", root));
  GNAW_PUSH(&arguments, gnaw_format_text("-artifact_prefix=%s/", root));
  GNAW_PUSH(&arguments, gnaw_format_text("-max_len=%zu", GNAW_MAX_MERGED_INPUT_SIZE));
  GNAW_PUSH(&arguments, merged_directory);
  GNAW_PUSH(&arguments, candidate_directory);
  GNAW_PUSH(&arguments, nullptr);
  bool is_merged = link_to_file(program, "/proc/self/exe", error) &&
                   link_to_files(merged_directory, baseline, error) &&
                   link_to_files(candidate_directory, candidates, error) &&
                   run_merge(&arguments, error) &&
                   read_selected_hashes(merged_directory, selected_hashes, error);
  gnaw_free_string_list(&arguments);
  return is_merged;
}

bool gnaw_merge_by_coverage(const char *property_name, const struct gnaw_string_list *baseline,
                            const struct gnaw_string_list *candidates,
                            struct gnaw_hash_map *selected_hashes, struct gnaw_error *error) {
  char *directory = gnaw_create_temporary_directory("prune");
  if (!directory)
    return gnaw_set_error(error, "cannot create a directory in '%s': %s", gnaw_get_temporary_root(),
                          strerror(errno));
  /* libFuzzer passes its arguments to a shell unquoted. It therefore gets only numbered links, and
   * a name for `directory` that does not contain TMPDIR. */
  int descriptor = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  char *root = gnaw_format_text("/proc/%d/fd/%d", getpid(), descriptor);
  bool is_merged =
      descriptor >= 0
          ? merge_in_directory(root, property_name, baseline, candidates, selected_hashes, error)
          : gnaw_set_error(error, "cannot open '%s': %s", directory, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  gnaw_remove_directory_tree(directory);
  free(root);
  free(directory);
  return is_merged;
}
