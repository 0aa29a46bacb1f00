/* The position in a pattern, and the first syntax error. */
#ifndef GNAW_GENERATORS_REGEX_SCANNER_H
#define GNAW_GENERATORS_REGEX_SCANNER_H

#include "base/memory.h"

#include <string.h>

struct gnaw_regex_scanner {
  const char *cursor, *end; /* `end` points to a NUL */
  const char *error, *error_position;
};

/* Keeps the first error, and skips the rest of the pattern so that every loop ends. Returns 0. */
static inline uint32_t gnaw_reject_pattern(struct gnaw_regex_scanner *scanner, const char *error) {
  if (!scanner->error) {
    scanner->error = error;
    scanner->error_position = scanner->cursor;
  }
  scanner->cursor = scanner->end;
  return 0;
}

/* Skips `text` and returns true if it is next. */
static inline bool gnaw_accept_syntax(struct gnaw_regex_scanner *scanner, const char *text) {
  size_t size = 0;
  for (; text[size]; size++)
    if (scanner->cursor[size] != text[size]) return false;
  scanner->cursor += size;
  return true;
}

static inline bool gnaw_is_next_one_of(const struct gnaw_regex_scanner *scanner,
                                       const char *characters) {
  return *scanner->cursor && strchr(characters, *scanner->cursor);
}

#endif
