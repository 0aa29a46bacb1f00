/* Finds decimal numbers in text. */
#ifndef GNAW_TRACE_DECIMAL_NUMBER_H
#define GNAW_TRACE_DECIMAL_NUMBER_H

#include "base/memory.h"

/* A maximal run of ASCII digits. */
struct gnaw_decimal_number {
  size_t offset, size; /* `size` is 0 if no number was found */
  uint64_t value;      /* modulo 2^64, so exact if `size` is at most 19 */
};

static inline bool gnaw_is_decimal_digit(uint8_t byte) { return byte - (unsigned)'0' <= 9; }

/* The number that includes the byte at `offset`, or else the first number after it. */
static inline struct gnaw_decimal_number gnaw_find_decimal_number(struct gnaw_slice text,
                                                                  size_t offset) {
  while (offset < text.size && !gnaw_is_decimal_digit(text.data[offset])) offset++;
  if (offset >= text.size) return (struct gnaw_decimal_number){.offset = text.size};
  while (offset > 0 && gnaw_is_decimal_digit(text.data[offset - 1])) offset--;
  struct gnaw_decimal_number number = {.offset = offset};
  for (; offset < text.size && gnaw_is_decimal_digit(text.data[offset]); offset++, number.size++)
    number.value = number.value * 10 + (text.data[offset] - (unsigned)'0');
  return number;
}

/* The last number in the first `end` bytes of `text`. */
static inline struct gnaw_decimal_number gnaw_find_last_decimal_number(const uint8_t *text,
                                                                       size_t end) {
  while (end > 0 && !gnaw_is_decimal_digit(text[end - 1])) end--;
  return gnaw_find_decimal_number((struct gnaw_slice){text, end}, end > 0 ? end - 1 : 0);
}

#endif
