/* Helpers for libclang's cursors and strings. */
#ifndef GNAW_TOOL_C_MODEL_CURSORS_H
#define GNAW_TOOL_C_MODEL_CURSORS_H

#include "tool/support/text.h"

#include <clang-c/Index.h>

typedef GNAW_VECTOR(CXCursor) cursor_list;

/* Disposes of `string`, and returns an interned copy. */
const char *take_clang_string(CXString string);

const char *get_cursor_name(CXCursor cursor);

/* The real path of the file in which `cursor` is expanded, or "". */
const char *get_cursor_path(CXCursor cursor);

/* "path:line" */
const char *get_cursor_location(CXCursor cursor);

/* The caller frees `items`. */
cursor_list get_cursor_children(CXCursor cursor);

/* A hash table whose keys are cursors of one translation unit. */
GHashTable *create_cursor_table(void);
void insert_cursor(GHashTable *table, CXCursor cursor, void *value);

#endif
