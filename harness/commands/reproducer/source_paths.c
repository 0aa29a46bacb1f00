#include "commands/reproducer/source_paths.h"

#include "base/text.h"
#include "crash/elf_file.h"
#include "system/files.h"
#include "system/paths.h"

#include <stdlib.h>
#include <string.h>

/* Returns a canonical path to be released with free, or nullptr if there is no such entry. */
static char *find_directory_entry(const char *directory, const char *path, bool may_be_directory) {
  char *joined = gnaw_resolve_path(directory, path), *found = realpath(joined, nullptr);
  free(joined);
  if (!found || may_be_directory || !gnaw_is_directory(found)) return found;
  free(found);
  return nullptr;
}

static char *find_build_entry(const struct gnaw_source_paths *paths, const char *path,
                              bool may_be_directory) {
  char *found = nullptr;
  for (size_t i = 0; !found && i < paths->build_directories.count; i++)
    found = find_directory_entry(paths->build_directories.items[i], path, may_be_directory);
  return found;
}

/* Returns false if `path` has been seen as the same `kind`. */
static bool mark_source_path(struct gnaw_source_paths *paths, const char *path, uint64_t kind) {
  uint64_t key = gnaw_hash_bytes(path, strlen(path)) + kind;
  if (gnaw_get_map_value(&paths->seen_paths, key)) return false;
  gnaw_set_map_value(&paths->seen_paths, key, 1);
  return true;
}

enum source_path_kind : uint64_t { SEEN_BUILD_DIRECTORY, SEEN_HEADER_DIRECTORY, SEEN_HINT };

static bool is_system_path(const char *path) {
  return gnaw_has_prefix(path, "/usr/include") || gnaw_has_prefix(path, "/usr/lib");
}

static void add_build_directory(struct gnaw_source_paths *paths, const char *path) {
  if (!is_system_path(path) && mark_source_path(paths, path, SEEN_BUILD_DIRECTORY) &&
      gnaw_is_directory(path))
    gnaw_push_string(&paths->build_directories, path);
}

/* `path` is a directory, or a file in the directory to add. */
static void add_header_directory(struct gnaw_source_paths *paths, const char *path) {
  char *found =
      mark_source_path(paths, path, SEEN_HINT) ? find_build_entry(paths, path, true) : nullptr;
  if (found && !gnaw_is_directory(found)) *strrchr(found, '/') = '\0';
  if (found && !is_system_path(found) && mark_source_path(paths, found, SEEN_HEADER_DIRECTORY))
    gnaw_push_string(&paths->header_directories, found);
  free(found);
}

/* DWARF 5 keeps the paths of directories and files in a section of their own. */
static void visit_debug_paths(struct gnaw_source_paths *paths, const struct gnaw_elf_file *file,
                              bool are_build_directories) {
  struct gnaw_slice section = gnaw_get_elf_section(file, ".debug_line_str");
  if (section.size == 0 || section.data[section.size - 1]) return;
  for (const char *path = (const char *)section.data, *end = path + section.size; path < end;
       path += strlen(path) + 1)
    if (are_build_directories && *path == '/')
      add_build_directory(paths, path);
    else if (!are_build_directories && (strchr(path, '/') || !strchr(path, '.')))
      add_header_directory(paths, path);
}

void gnaw_init_source_paths(struct gnaw_source_paths *paths) {
  struct gnaw_elf_file file = gnaw_open_elf_file("/proc/self/exe");
  visit_debug_paths(paths, &file, true);
  char *working_directory = gnaw_get_working_directory();
  add_build_directory(paths, working_directory);
  char *program = realpath("/proc/self/exe", nullptr);
  for (char *slash; program && (slash = strrchr(program, '/')) != program;) {
    *slash = '\0';
    add_build_directory(paths, program);
  }
  visit_debug_paths(paths, &file, false);
  free(program);
  free(working_directory);
  gnaw_close_elf_file(&file);
}

/* Returns the file of "file:line", to be released with free. */
static char *copy_location_path(const char *location) {
  const char *colon = strrchr(location, ':');
  return gnaw_format_text("%.*s", colon ? (int)(colon - location) : -1, location);
}

void gnaw_add_source_location(struct gnaw_source_paths *paths, const char *location) {
  char *path = copy_location_path(location);
  add_header_directory(paths, path);
  free(path);
}

char *gnaw_find_source_file(const struct gnaw_source_paths *paths, const char *path) {
  return find_build_entry(paths, path, false);
}

char *gnaw_find_location_file(const struct gnaw_source_paths *paths, const char *location) {
  char *path = copy_location_path(location), *found = gnaw_find_source_file(paths, path);
  free(path);
  return found;
}

char *gnaw_find_sibling_file(const char *path, const char *name) {
  char *directory = gnaw_format_text("%.*s.", (int)(gnaw_get_base_name(path) - path), path);
  char *found = find_directory_entry(directory, name, false);
  free(directory);
  return found;
}

char *gnaw_find_header_file(const struct gnaw_source_paths *paths, const char *name) {
  char *found = nullptr;
  for (size_t i = 0; !found && i < paths->header_directories.count; i++) {
    const char *directory = paths->header_directories.items[i];
    /* For a name such as "lib/x.h", the known directory may be that of the file itself. */
    char *path = gnaw_resolve_path(directory, gnaw_get_base_name(name));
    found = find_directory_entry(directory, gnaw_has_suffix(path, name) ? path : name, false);
    free(path);
  }
  return found;
}

void gnaw_free_source_paths(struct gnaw_source_paths *paths) {
  gnaw_free_string_list(&paths->build_directories);
  gnaw_free_string_list(&paths->header_directories);
  gnaw_free_hash_map(&paths->seen_paths);
}
