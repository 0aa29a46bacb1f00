/* The syntax of numbers and strings in a case. It does not depend on the locale. */
#ifndef GNAW_BASE_VALUE_SYNTAX_H
#define GNAW_BASE_VALUE_SYNTAX_H

#include "base/buffer.h"

/* Prints the shortest text that parses to `value`, as a float if `is_float32`. */
void gnaw_print_double(struct gnaw_byte_buffer *out, double value, bool is_float32);

/* Prints a C string literal. With `keep_utf8`, visible non-ASCII characters are not escaped. */
void gnaw_print_quoted(struct gnaw_byte_buffer *out, struct gnaw_slice bytes, bool keep_utf8);

/* Prints text for display, without quotes. Escapes control and invisible characters. */
void gnaw_print_line(struct gnaw_byte_buffer *out, struct gnaw_slice bytes);

/* Each reads the whole of NUL-terminated `text`. Integers are decimal, hexadecimal or octal. */
bool gnaw_parse_integer(const char *text, bool *is_negative, uint64_t *magnitude);
bool gnaw_parse_double(const char *text, bool is_float32, double *value);

/* Reads the escape after a backslash and appends its bytes. Returns its length, or 0. */
size_t gnaw_parse_escape(struct gnaw_byte_buffer *out, const char *text, size_t size);

#endif
