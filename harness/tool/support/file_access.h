/* File operations that raise an error when they fail. */
#ifndef GNAW_TOOL_SUPPORT_FILE_ACCESS_H
#define GNAW_TOOL_SUPPORT_FILE_ACCESS_H

#include "tool/support/text.h"

/* Omits a UTF-8 byte order mark. */
const char *read_text_file(const char *path);

/* Replaces `path` unconditionally. */
void write_text_file(const char *path, const char *text);

/* Raises an error unless `path` can be created, or replaced without losing the user's edits. */
void require_generated_path(const char *path);
void require_writable_path(const char *path);

/* Writes a C file with a checksum line. Never replaces a hand-written or edited file. */
void write_generated_source(const char *path, const char *text);

bool is_empty_file(const char *path);
void make_directory(const char *path);

/* Returns the real path of an existing file. */
const char *resolve_path(const char *path);

/* Returns `path` if it is absolute, or else `directory`/`path`. */
const char *join_path(const char *directory, const char *path);

/* Returns a path in the command's temporary directory, which is created on first use and removed at
 * exit. */
const char *get_temporary_path(const char *name);

#endif
