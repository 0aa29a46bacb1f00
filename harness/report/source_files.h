/* Finds and reads the source files that results name. */
#ifndef GNAW_REPORT_SOURCE_FILES_H
#define GNAW_REPORT_SOURCE_FILES_H

#include "base/buffer.h"
#include "base/hash_map.h"

/* Returns the line of "file:line" or "file:line:column", and sets `file_size` to the length of
 * its file. Returns 0, with the whole length, if `location` has no line. */
unsigned long gnaw_split_location(const char *location, size_t *file_size);

/* Returns the real path of `file`, or a copy of `file` if it is not found. A relative path is
 * looked for near `property_source`, which may be "", in the working directory, and near the
 * program. */
char *gnaw_resolve_source_file(const char *file, const char *property_source);

struct gnaw_source_file {
  struct gnaw_byte_buffer text;
  GNAW_VECTOR(size_t) line_offsets;
};

/* Reads each file once. It is empty when zeroed. */
struct gnaw_source_cache {
  struct gnaw_hash_map numbers; /* from the hash of a path to its index in `files`, plus 1 */
  GNAW_VECTOR(struct gnaw_source_file) files;
};

/* Gets the line `distance` lines after that of `location`, without its line ending. Returns false
 * if the file cannot be read or has no such line. */
bool gnaw_get_source_line(struct gnaw_source_cache *cache, const char *location, int distance,
                          struct gnaw_slice *line);
void gnaw_free_source_cache(struct gnaw_source_cache *cache);

#endif
