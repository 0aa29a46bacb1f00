/* Reads and writes whole files. A function that returns false leaves the cause in errno. */
#ifndef GNAW_SYSTEM_FILES_H
#define GNAW_SYSTEM_FILES_H

#include "base/buffer.h"

constexpr size_t GNAW_MAX_FILE_SIZE = 512 << 20;

/* Replaces the bytes of `content`. Fails with EFBIG past GNAW_MAX_FILE_SIZE. */
bool gnaw_read_file(const char *path, struct gnaw_byte_buffer *content);

/* Appends the remaining bytes of `descriptor` to `content`, with the same limit. */
bool gnaw_read_descriptor(int descriptor, struct gnaw_byte_buffer *content);

/* Replaces a regular file atomically and keeps its mode. Writes through a device, pipe or link. */
bool gnaw_write_file(const char *path, struct gnaw_slice content);

/* Creates the directory and its missing parents. errno describes the first one that failed. */
bool gnaw_make_directory(const char *path);
bool gnaw_is_directory(const char *path);

#endif
