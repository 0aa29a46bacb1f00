/* Prints a trace as case text. */
#ifndef GNAW_CASE_FORMAT_PRINT_H
#define GNAW_CASE_FORMAT_PRINT_H

#include "base/buffer.h"
#include "trace/trace.h"

/* Appends the header for `property`, then the draws and notes of `trace`. `print_address` formats
 * the code addresses of notes; nullptr omits them. */
void gnaw_print_symbolized_case(struct gnaw_byte_buffer *output, const char *property,
                                const struct gnaw_trace *trace,
                                gnaw_address_printer *print_address);

static inline void gnaw_print_case(struct gnaw_byte_buffer *output, const char *property,
                                   const struct gnaw_trace *trace) {
  gnaw_print_symbolized_case(output, property, trace, nullptr);
}

/* Appends `value` in the syntax of `draw`, which is a bool, a number or has a formatter. */
void gnaw_print_number(struct gnaw_byte_buffer *output, const struct gnaw_trace *trace,
                       const struct gnaw_draw *draw, uint64_t value);

#endif
