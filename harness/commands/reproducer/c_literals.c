#include "commands/reproducer/c_literals.h"

#include "base/value_syntax.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

void gnaw_print_c_string(struct gnaw_byte_buffer *out, struct gnaw_slice bytes, int indent) {
  constexpr size_t MAX_LITERAL_WIDTH = 80;
  size_t start = out->size;
  gnaw_append_text(out, "\"");
  for (size_t i = 0; i < bytes.size; i++) {
    uint8_t byte = bytes.data[i], previous = i > 0 ? bytes.data[i - 1] : 0;
    if (previous == '\n' || out->size - start >= MAX_LITERAL_WIDTH) {
      gnaw_append_format(out, "\"\n%*s\"", indent, "");
      start = out->size;
    }
    if (byte == '\n')
      gnaw_append_text(out, "\\n");
    else if (byte < ' ' || byte > '~')
      gnaw_append_format(out, "\\%03o", byte);
    else if (byte == '"' || byte == '\\' || (byte == '?' && previous == '?')) /* a trigraph */
      gnaw_append_format(out, "\\%c", byte);
    else
      gnaw_append_bytes(out, &byte, 1);
  }
  gnaw_append_text(out, "\"");
}

void gnaw_print_c_integer(struct gnaw_byte_buffer *out, uint64_t bits, bool is_signed) {
  if (!is_signed)
    gnaw_append_format(out, "%" PRIu64 "%s", bits, bits > INT32_MAX ? "U" : "");
  else if ((int64_t)bits == INT64_MIN)
    gnaw_append_format(out, "(%" PRId64 " - 1)", -INT64_MAX);
  else
    gnaw_append_format(out, "%" PRId64, (int64_t)bits);
}

void gnaw_print_c_real(struct gnaw_byte_buffer *out, double value, bool is_float32) {
  if (isfinite(value)) {
    gnaw_print_double(out, value, is_float32);
    gnaw_append_text(out, is_float32 ? "f" : "");
  } else {
    gnaw_append_format(out, "%s__builtin_%s", signbit(value) ? "-" : "",
                       isnan(value) ? "nan(\"\")" : "inf()");
  }
}

void gnaw_print_c_comment_text(struct gnaw_byte_buffer *out, struct gnaw_slice text) {
  struct gnaw_byte_buffer line = {};
  gnaw_print_line(&line, text);
  for (const char *cursor = gnaw_get_buffer_text(&line); *cursor; cursor++) {
    gnaw_append_bytes(out, cursor, 1);
    if (strncmp(cursor, "*/", 2) == 0 || strncmp(cursor, "/*", 2) == 0 ||
        strncmp(cursor, "??", 2) == 0)
      gnaw_append_text(out, " ");
  }
  gnaw_free_buffer(&line);
}
