/* Normalizes compiler flags, so that they are valid in any working directory. */
#ifndef GNAW_TOOL_C_MODEL_COMPILER_FLAGS_H
#define GNAW_TOOL_C_MODEL_COMPILER_FLAGS_H

#include "tool/support/text.h"

/* Joins each flag to its separate value, and resolves relative paths against `directory`. */
string_list normalize_flags(string_list flags, const char *directory);

/* Whether `flag` is the path of an archive, an object file or a shared library. */
bool is_library_path(const char *flag);

/* Whether `flag` defines a macro or extends the include path. */
bool is_header_flag(const char *flag);

#endif
