#include "system/directory_tree.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "base/text.h"

#include <dirent.h>
#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static int compare_strings(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static void sort_from(struct gnaw_string_list *list, size_t first) {
  if (list->count > first)
    qsort(list->items + first, list->count - first, sizeof *list->items, compare_strings);
}

static char *join_path(const char *directory, const char *name) {
  return gnaw_format_text("%s%s%s", directory, gnaw_has_suffix(directory, "/") ? "" : "/", name);
}

/* Appends the paths of the files in `path` to `files`, unless that is nullptr, and the sorted names
 * of its subdirectories to `directory_names`. */
static bool read_directory(const char *path, struct gnaw_string_list *files,
                           struct gnaw_string_list *directory_names) {
  DIR *directory = opendir(path);
  if (!directory) return false;
  size_t first = directory_names->count;
  for (const struct dirent *entry; (entry = readdir(directory));) {
    if (entry->d_name[0] == '.') continue;
    char *child = join_path(path, entry->d_name);
    struct stat status;
    if (entry->d_type == DT_DIR ||
        (entry->d_type != DT_REG && stat(child, &status) == 0 && S_ISDIR(status.st_mode)))
      gnaw_push_string(directory_names, entry->d_name);
    else if (files)
      gnaw_push_string(files, child);
    free(child);
  }
  closedir(directory);
  sort_from(directory_names, first);
  return true;
}

static bool list_tree(const char *path, struct gnaw_string_list *files,
                      struct gnaw_hash_map *visited) {
  struct stat status;
  if (stat(path, &status) != 0) return false;
  if (!S_ISDIR(status.st_mode)) {
    gnaw_push_string(files, path);
    return true;
  }
  uint64_t key = gnaw_mix_bits(gnaw_mix_bits(status.st_dev) ^ status.st_ino);
  if (gnaw_get_map_value(visited, key)) return true;
  gnaw_set_map_value(visited, key, 1);
  struct gnaw_string_list names = {};
  int cause = read_directory(path, files, &names) ? 0 : errno;
  for (size_t i = 0; !cause && i < names.count; i++) {
    char *child = join_path(path, names.items[i]);
    if (!list_tree(child, files, visited)) cause = errno;
    free(child);
  }
  gnaw_free_string_list(&names);
  errno = cause;
  return !cause;
}

bool gnaw_list_files(const char *path, struct gnaw_string_list *files) {
  size_t first = files->count;
  struct gnaw_hash_map visited = {};
  int cause = list_tree(path, files, &visited) ? 0 : errno;
  gnaw_free_hash_map(&visited);
  sort_from(files, first);
  errno = cause;
  return !cause;
}

bool gnaw_list_directories(const char *path, struct gnaw_string_list *names) {
  return read_directory(path, nullptr, names);
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
  remove(path);
  return 0;
}

void gnaw_remove_directory_tree(const char *path) {
  nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
