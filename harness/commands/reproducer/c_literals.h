/* Prints data as C source that means the same in every standard of C and C++. */
#ifndef GNAW_COMMANDS_REPRODUCER_C_LITERALS_H
#define GNAW_COMMANDS_REPRODUCER_C_LITERALS_H

#include "base/buffer.h"

/* Prints a string literal in ASCII. It continues on a new line, after `indent` spaces, after each
 * newline and where it is long. */
void gnaw_print_c_string(struct gnaw_byte_buffer *out, struct gnaw_slice bytes, int indent);

void gnaw_print_c_integer(struct gnaw_byte_buffer *out, uint64_t bits, bool is_signed);
void gnaw_print_c_real(struct gnaw_byte_buffer *out, double value, bool is_float32);

/* Prints one line of text for the inside of a block comment, which it cannot end. */
void gnaw_print_c_comment_text(struct gnaw_byte_buffer *out, struct gnaw_slice text);

#endif
