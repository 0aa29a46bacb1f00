/* Finds this program's source files, whose paths the compiler recorded relative to its own working
 * directory and include path. */
#ifndef GNAW_COMMANDS_REPRODUCER_SOURCE_PATHS_H
#define GNAW_COMMANDS_REPRODUCER_SOURCE_PATHS_H

#include "base/hash_map.h"
#include "base/string_list.h"

/* It is empty when zeroed. */
struct gnaw_source_paths {
  struct gnaw_string_list build_directories, header_directories;
  struct gnaw_hash_map seen_paths;
};

/* Adds the directories of the debug information, the working directory, and the executable's
 * directory and its ancestors. */
void gnaw_init_source_paths(struct gnaw_source_paths *paths);

/* Adds the directory of `location`, which is "file:line", to the header directories. */
void gnaw_add_source_location(struct gnaw_source_paths *paths, const char *location);

/* Each returns a canonical path to be released with free, or nullptr. */
char *gnaw_find_source_file(const struct gnaw_source_paths *paths, const char *path);
char *gnaw_find_location_file(const struct gnaw_source_paths *paths, const char *location);
char *gnaw_find_sibling_file(const char *path, const char *name);
/* Does not search the system's directories. */
char *gnaw_find_header_file(const struct gnaw_source_paths *paths, const char *name);

void gnaw_free_source_paths(struct gnaw_source_paths *paths);

#endif
