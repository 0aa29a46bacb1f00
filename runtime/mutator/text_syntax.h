/* Finds the words, lines and bracketed groups that most text formats have. */
#ifndef GNAW_MUTATOR_TEXT_SYNTAX_H
#define GNAW_MUTATOR_TEXT_SYNTAX_H

#include "base/memory.h"

struct gnaw_byte_range {
  size_t offset, size;
};

static inline bool gnaw_is_word_byte(uint8_t byte) {
  return (uint8_t)((byte | 0x20) - 'a') < 26 || (uint8_t)(byte - '0') < 10 || byte == '_';
}

static inline struct gnaw_slice gnaw_get_range_bytes(struct gnaw_slice text,
                                                     struct gnaw_byte_range range) {
  return (struct gnaw_slice){text.data + range.offset, range.size};
}

/* Whether most of the first bytes are printable ASCII or white space. */
bool gnaw_is_mostly_text(struct gnaw_slice bytes);

/* Returns the start of the word that `offset` is inside, or else `offset`. */
size_t gnaw_find_word_boundary(struct gnaw_slice text, size_t offset);

/* Each of these returns the item that contains or follows `offset`, or an empty range. A segment
 * runs from one `delimiter` to the next, and includes the second. A group includes its brackets. */
struct gnaw_byte_range gnaw_find_word(struct gnaw_slice text, size_t offset);
struct gnaw_byte_range gnaw_find_segment(struct gnaw_slice text, size_t offset, uint8_t delimiter);
struct gnaw_byte_range gnaw_find_group(struct gnaw_slice text, size_t offset);

#endif
