/* The position in the text of a grammar, and what both notations need to scan it. */
#ifndef GNAW_GENERATORS_GRAMMAR_READER_H
#define GNAW_GENERATORS_GRAMMAR_READER_H

#include "generators/grammar/cfg.h"

#include <string.h>

struct gnaw_grammar_reader {
  struct gnaw_cfg *cfg;
  const char *cursor;
  unsigned depth; /* of nested groups */
};

static inline uint32_t gnaw_get_reader_offset(const struct gnaw_grammar_reader *reader) {
  return (uint32_t)(reader->cursor - reader->cfg->text);
}

/* Returns NUL after an error, so that every loop ends. */
static inline char gnaw_peek_grammar(const struct gnaw_grammar_reader *reader) {
  return reader->cfg->error ? '\0' : *reader->cursor;
}

static inline bool gnaw_is_grammar_at(const struct gnaw_grammar_reader *reader,
                                      const char *characters) {
  return gnaw_peek_grammar(reader) && strchr(characters, *reader->cursor);
}

/* Skips `text` and returns true if it is next. */
bool gnaw_accept_grammar_text(struct gnaw_grammar_reader *reader, const char *text);

/* Skips white space, which includes byte-order marks and no-break spaces. */
void gnaw_skip_grammar_space(struct gnaw_grammar_reader *reader);

/* Sets the error "expected ..., found ...". */
void gnaw_report_unexpected_text(struct gnaw_grammar_reader *reader, const char *expected);

/* Increments `depth`, which the caller decrements. Sets an error past GNAW_MAX_GROUP_DEPTH. */
void gnaw_enter_grammar_group(struct gnaw_grammar_reader *reader);

/* Reads at most `max_digits` digits, and at least one. The result saturates at 2^28. */
uint32_t gnaw_read_grammar_number(struct gnaw_grammar_reader *reader, uint32_t base,
                                  size_t max_digits);

#endif
