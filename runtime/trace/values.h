/* The values of each kind of draw: bounds, normalization into the bounds, and the order of
 * simplicity. Normalization is part of the bytes format. */
#ifndef GNAW_TRACE_VALUES_H
#define GNAW_TRACE_VALUES_H

#include "trace/trace.h"

static inline double gnaw_bits_to_double(uint64_t bits) {
  double value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return value;
}

static inline uint64_t gnaw_double_to_bits(double value) { return gnaw_load64(&value); }

/* Maps the bits of doubles to integers that have the same order. */
static inline uint64_t gnaw_get_double_ordinal(uint64_t bits) {
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* Whether a number is one of the draw's values. For doubles, -0.0 is below 0.0. */
bool gnaw_is_in_bounds(const struct gnaw_draw *draw, uint64_t value);

uint64_t gnaw_get_simplest(const struct gnaw_draw *draw);

/* Maps input bits into the draw's bounds: a value in bounds to itself, and 0 to the simplest. */
uint64_t gnaw_normalize_bits(const struct gnaw_draw *draw, uint64_t bits);

/* Returns the number of binary digits after the point. Infinity counts as more than any finite
 * double, and NaN as the most. */
int gnaw_count_fraction_bits(uint64_t bits);

/* Negative if number `a` of this kind is simpler than `b`, and zero if they are equal. */
int gnaw_compare_numbers(enum gnaw_kind kind, uint64_t a, uint64_t b);

/* Convert between a character and its 0-based index in the order of simplicity.
 * Characters are code points in text and bytes otherwise. `alphabet` is gnaw_get_draw_text. */
uint32_t gnaw_get_character_rank(enum gnaw_kind kind, const char *alphabet, uint32_t character);
uint32_t gnaw_get_character_by_rank(enum gnaw_kind kind, const char *alphabet, uint32_t rank);
uint32_t gnaw_count_characters(enum gnaw_kind kind, const char *alphabet);

/* Negative if draw `x` of trace `a` is simpler than draw `y` of trace `b`. */
int gnaw_compare_draws(const struct gnaw_trace *a, const struct gnaw_draw *x,
                       const struct gnaw_trace *b, const struct gnaw_draw *y);

/* Negative if trace `a` is simpler than `b`: fewer draws, then simpler ones from the left. */
int gnaw_compare_traces(const struct gnaw_trace *a, const struct gnaw_trace *b);

#endif
