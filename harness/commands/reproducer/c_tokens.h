/* Splits C or C++ source into tokens, without preprocessing it. Any bytes are accepted. */
#ifndef GNAW_COMMANDS_REPRODUCER_C_TOKENS_H
#define GNAW_COMMANDS_REPRODUCER_C_TOKENS_H

#include "base/buffer.h"

#include <string.h>

enum gnaw_c_token_kind {
  GNAW_C_END,
  GNAW_C_IDENTIFIER,
  GNAW_C_LITERAL,
  GNAW_C_PUNCTUATOR, /* one character */
  GNAW_C_DIRECTIVE,  /* from the '#' to the last token of its line */
};

struct gnaw_c_token {
  enum gnaw_c_token_kind kind;
  struct gnaw_slice text;
};

struct gnaw_c_lexer {
  struct gnaw_slice source;
  size_t offset;
  bool splits_directives; /* into their tokens */
};

struct gnaw_c_token gnaw_read_c_token(struct gnaw_c_lexer *lexer);

static inline struct gnaw_c_token gnaw_peek_c_token(struct gnaw_c_lexer lexer) {
  return gnaw_read_c_token(&lexer);
}

/* Returns false at the end. The lexer also enters directives from then on. */
bool gnaw_read_c_identifier(struct gnaw_c_lexer *lexer, struct gnaw_slice *identifier);

/* Returns the directive's name, such as "include", and sets `arguments` to read what follows. */
struct gnaw_c_token gnaw_open_c_directive(struct gnaw_c_token directive,
                                          struct gnaw_c_lexer *arguments);

/* Whether `text` is one of `words`, which are separated by spaces. */
bool gnaw_is_c_word(struct gnaw_slice text, const char *words);

/* Returns the first identifier of `source` that is one of `words`, or an empty slice. */
struct gnaw_slice gnaw_find_c_identifier(struct gnaw_slice source, const char *words);

static inline struct gnaw_slice gnaw_slice_c_text(const char *text) {
  return (struct gnaw_slice){(const uint8_t *)text, strlen(text)};
}

static inline bool gnaw_are_c_texts_equal(struct gnaw_slice a, struct gnaw_slice b) {
  return a.size == b.size && gnaw_are_bytes_equal(a.data, b.data, a.size);
}

static inline bool gnaw_has_c_prefix(struct gnaw_slice text, const char *prefix) {
  return text.size >= strlen(prefix) && gnaw_are_bytes_equal(text.data, prefix, strlen(prefix));
}

/* Appends the source from `*copied` to `end`, and advances `*copied` to `resume`. */
static inline void gnaw_copy_c_text(struct gnaw_byte_buffer *out, const uint8_t **copied,
                                    const uint8_t *end, const uint8_t *resume) {
  gnaw_append_bytes(out, *copied, (size_t)(end - *copied));
  *copied = resume;
}

#endif
