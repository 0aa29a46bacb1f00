/* Lists and removes directory trees. A function that returns false leaves the cause in errno. */
#ifndef GNAW_SYSTEM_DIRECTORY_TREE_H
#define GNAW_SYSTEM_DIRECTORY_TREE_H

#include "base/string_list.h"

/* Appends the sorted paths of the files below `path`, or `path` itself if it is a file. Skips
 * hidden entries. Follows symbolic links, but lists no directory twice. */
bool gnaw_list_files(const char *path, struct gnaw_string_list *files);

/* Appends the sorted names of the direct subdirectories of `path`. Skips hidden entries. */
bool gnaw_list_directories(const char *path, struct gnaw_string_list *names);

/* Removes `path` and what is below it, without following symbolic links or crossing mounts. It is
 * for the result of gnaw_create_temporary_directory, never for a user's directory. */
void gnaw_remove_directory_tree(const char *path);

#endif
