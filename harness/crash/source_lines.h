/* Gets the inlined frames and source lines of addresses from llvm-symbolizer or addr2line. */
#ifndef GNAW_CRASH_SOURCE_LINES_H
#define GNAW_CRASH_SOURCE_LINES_H

#include "base/memory.h"

struct gnaw_source_line {
  uintptr_t address;
  char *function; /* "" if unknown */
  char *location; /* "file:line", or "" if unknown */
};

/* The lines of one address are adjacent, innermost first. Empty when zeroed. */
struct gnaw_source_lines {
  GNAW_VECTOR(struct gnaw_source_line) lines;
};

/* Runs `program` on `count` addresses in the file `path`, and appends its results. Returns false
 * if it cannot be run or fails. */
bool gnaw_query_source_lines(const char *program, const char *path, const uintptr_t *addresses,
                             size_t count, bool demangle, struct gnaw_source_lines *result);
void gnaw_free_source_lines(struct gnaw_source_lines *result);

#endif
