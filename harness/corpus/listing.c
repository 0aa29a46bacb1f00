#include "corpus/listing.h"

#include "api/registry.h"
#include "base/text.h"
#include "corpus/input_file.h"
#include "system/directory_tree.h"
#include "system/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool gnaw_list_input_files(const struct gnaw_string_list *paths, struct gnaw_string_list *files,
                           struct gnaw_error *error) {
  for (size_t i = 0; i < paths->count; i++)
    if (!gnaw_list_files(paths->items[i], files))
      return gnaw_set_error(error, "cannot read '%s': %s", paths->items[i], strerror(errno));
  return true;
}

/* An absent `path` is accepted: a concurrent run may remove its checkpoint after the listing. */
static bool check_file_type(const char *path, mode_t expected_type, struct gnaw_error *error) {
  struct stat status;
  if (stat(path, &status) == 0)
    return (status.st_mode & S_IFMT) == expected_type ||
           gnaw_set_error(error, "cannot replay '%s': it is not a %s", path,
                          expected_type == S_IFDIR ? "directory" : "regular file");
  if (errno != ENOENT && errno != ENOTDIR)
    return gnaw_set_error(error, "cannot read '%s': %s", path, strerror(errno));
  return lstat(path, &status) != 0 ||
         gnaw_set_error(error, "cannot read '%s': it is a dangling symbolic link", path);
}

bool gnaw_list_corpus_directory(const char *directory, struct gnaw_string_list *files,
                                struct gnaw_error *error) {
  if (!check_file_type(directory, S_IFDIR, error)) return false;
  struct gnaw_string_list entries = {};
  bool is_complete = !gnaw_is_directory(directory) || gnaw_list_files(directory, &entries) ||
                     gnaw_set_error(error, "cannot read '%s' or a directory below it: %s",
                                    directory, strerror(errno));
  for (size_t i = 0; i < entries.count; i++) {
    const char *path = entries.items[i];
    if (!check_file_type(path, S_IFREG, is_complete ? error : nullptr))
      is_complete = false;
    else if (strcmp(gnaw_get_base_name(path), GNAW_KNOWN_BUGS_NAME) != 0)
      gnaw_push_string(files, path);
  }
  gnaw_free_string_list(&entries);
  return is_complete;
}

/* Appends the names in layout->root, other than hidden ones, the known bugs and documentation. */
static void list_root_entries(const struct gnaw_corpus_layout *layout,
                              struct gnaw_string_list *names) {
  struct dirent **entries = nullptr;
  int count = layout->is_flat ? 0 : scandir(layout->root, &entries, nullptr, alphasort);
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    if (*name != '.' && strcmp(name, GNAW_KNOWN_BUGS_NAME) != 0 && !gnaw_has_prefix(name, "README"))
      gnaw_push_string(names, name);
    free(entries[i]);
  }
  free(entries);
}

/* Returns the property that replays `path`, an entry of the root that is not a directory. */
static const struct gnaw_property_ *find_root_file_property(const char *path) {
  struct gnaw_byte_buffer text = {};
  const struct gnaw_property_ *property =
      gnaw_is_case_path(path) && check_file_type(path, S_IFREG, nullptr) &&
              gnaw_read_file(path, &text)
          ? gnaw_find_case_property(gnaw_get_buffer_slice(&text))
          : nullptr;
  gnaw_free_buffer(&text);
  return property;
}

bool gnaw_list_corpus_files(const struct gnaw_corpus_layout *layout, const char *property_name,
                            struct gnaw_string_list *files, struct gnaw_error *error) {
  struct gnaw_string_list names = {};
  list_root_entries(layout, &names);
  for (size_t i = 0; i < names.count; i++) {
    char *path = gnaw_format_corpus_directory(layout, names.items[i]);
    const struct gnaw_property_ *property = find_root_file_property(path);
    if (property && strcmp(property->name, property_name) == 0) gnaw_push_string(files, path);
    free(path);
  }
  gnaw_free_string_list(&names);
  char *directory = gnaw_format_corpus_directory(layout, property_name);
  bool is_complete = gnaw_list_corpus_directory(directory, files, error);
  free(directory);
  return is_complete;
}

void gnaw_describe_unreplayed_entries(const struct gnaw_corpus_layout *layout,
                                      struct gnaw_string_list *notes) {
  /* The root may be a flat libFuzzer corpus with thousands of files. */
  constexpr size_t max_named_files = 5;
  struct gnaw_string_list names = {};
  size_t file_count = 0;
  list_root_entries(layout, &names);
  for (size_t i = 0; i < names.count; i++) {
    if (gnaw_find_property(names.items[i])) continue;
    char *path = gnaw_format_corpus_directory(layout, names.items[i]);
    if (gnaw_is_directory(path) || (gnaw_is_case_path(path) && !find_root_file_property(path)))
      GNAW_PUSH(notes, gnaw_format_text(
                           "%s matches no property of this program, and is not replayed", path));
    else if (!gnaw_is_case_path(path) && file_count++ < max_named_files)
      GNAW_PUSH(notes, gnaw_format_text(
                           "%s is not in the directory of a property, and is not replayed", path));
    free(path);
  }
  if (file_count > max_named_files)
    GNAW_PUSH(notes, gnaw_format_text("%zu more files directly in %s are not replayed",
                                      file_count - max_named_files, layout->root));
  gnaw_free_string_list(&names);
}
