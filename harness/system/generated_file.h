/* Writes generated C files without overwriting hand-written or hand-edited ones. The first line of
 * a generated file is a comment with the checksum of the remaining lines. */
#ifndef GNAW_SYSTEM_GENERATED_FILE_H
#define GNAW_SYSTEM_GENERATED_FILE_H

#include "base/memory.h"
#include "system/error.h"

/* Succeeds if writing `path` loses nothing: it is absent, empty, a device or a pipe, or a generated
 * file whose checksum still matches. Call it to fail before a long computation. */
[[nodiscard]] bool gnaw_check_generated_path(const char *path, struct gnaw_error *error);

/* Calls gnaw_check_generated_path, then writes the checksum line followed by `source`. */
[[nodiscard]] bool gnaw_write_generated_file(const char *path, struct gnaw_slice source,
                                             struct gnaw_error *error);

#endif
