/* Steps through the values of a draw in the order of simplicity. */
#ifndef GNAW_TRACE_SUCCESSOR_H
#define GNAW_TRACE_SUCCESSOR_H

#include "trace/values.h"

/* Replaces `*value` with the next value of `draw`, which is not a string. Returns false after the
 * last. */
bool gnaw_advance_number(const struct gnaw_draw *draw, uint64_t *value);

/* Like gnaw_advance_number, but if `draw` is a string, `*value` is one of its characters. */
bool gnaw_advance_scalar(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                         uint64_t *value);

/* Replaces `content`, a value of the string `draw`, with the next. Returns false after the last. */
bool gnaw_advance_string(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                         struct gnaw_byte_buffer *content);

/* Appends `count` of the simplest character of the string `draw`. */
void gnaw_append_simplest_characters(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                     size_t count, struct gnaw_byte_buffer *content);

/* The number of values of `draw`, saturated at UINT64_MAX. */
uint64_t gnaw_count_values(const struct gnaw_draw *draw, const char *alphabet);

/* 2 to the power of `exponent`, which is from -1074 to 1023. */
static inline double gnaw_get_power_of_two(int exponent) {
  return gnaw_bits_to_double(exponent >= -1022 ? (uint64_t)(exponent + 1023) << 52
                                               : UINT64_C(1) << (exponent + 1074));
}

#endif
