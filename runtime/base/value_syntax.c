#include "base/value_syntax.h"

#include "base/utf8.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static locale_t get_c_locale(void) {
  static locale_t locale;
  if (!locale) locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  return locale;
}

static double read_double(const char *text, char **end, bool is_float32) {
  return is_float32 ? strtof_l(text, end, get_c_locale()) : strtod_l(text, end, get_c_locale());
}

void gnaw_print_double(struct gnaw_byte_buffer *out, double value, bool is_float32) {
  char text[40];
  locale_t previous_locale = uselocale(get_c_locale());
  /* %g drops trailing zeros, so fewer digits than these never give a shorter text. */
  int digits = fabs(value) < 1e-37 ? 1 : is_float32 ? 6 : 15;
  do snprintf(text, sizeof text, "%.*g", digits++, value);
  while (digits <= 17 && isfinite(value) && read_double(text, nullptr, is_float32) != value);
  uselocale(previous_locale);
  gnaw_append_text(out, text);
  if (isfinite(value) && !strpbrk(text, ".e")) gnaw_append_text(out, ".0");
}

/* Combining marks, control characters, spaces and right-to-left scripts are escaped, so that the
 * displayed text equals the stored text, and no editor normalizes it. */
static bool is_printed_verbatim(uint32_t character) {
  static const uint32_t ranges[][2] = {{0xa1, 0xac},     {0xae, 0x2af},     {0x391, 0x3c9},
                                       {0x400, 0x45f},   {0x2010, 0x2027},  {0x20a0, 0x20bf},
                                       {0x3041, 0x3096}, {0x30a1, 0x30fa},  {0x4e00, 0x9fff},
                                       {0xac00, 0xd7a3}, {0x1f600, 0x1f64f}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(ranges); i++)
    if (character >= ranges[i][0] && character <= ranges[i][1]) return true;
  return false;
}

static const char escaped_bytes[] = "\n\r\t\"\\\a\b\f\v'?", escape_letters[] = "nrt\"\\abfv'?";
constexpr size_t PRINTED_ESCAPE_COUNT = 5;

static void print_escaped(struct gnaw_byte_buffer *out, struct gnaw_slice bytes, bool keep_utf8,
                          bool is_quoted) {
  for (size_t offset = 0, length; offset < bytes.size; offset += length) {
    uint32_t character = bytes.data[offset];
    length = keep_utf8 ? gnaw_read_utf8(bytes.data + offset, bytes.size - offset, &character) : 1;
    if (length > 1 && is_printed_verbatim(character)) {
      gnaw_append_bytes(out, bytes.data + offset, length);
    } else if (length > 1) {
      gnaw_append_format(out, character > 0xffff ? "\\U%08x" : "\\u%04x", character);
    } else {
      uint8_t byte = bytes.data[offset];
      size_t escape_index = 0;
      while (escape_index < PRINTED_ESCAPE_COUNT && (uint8_t)escaped_bytes[escape_index] != byte)
        escape_index++;
      bool is_printable = byte >= ' ' && byte < 0x7f;
      length = 1;
      if (is_printable && (escape_index == PRINTED_ESCAPE_COUNT || !is_quoted))
        *gnaw_extend_buffer(out, 1) = (char)byte;
      else if (escape_index < PRINTED_ESCAPE_COUNT)
        gnaw_append_bytes(out, (const char[]){'\\', escape_letters[escape_index]}, 2);
      else /* Octal, since C would take a following hexadecimal digit as part of a \x escape. */
        gnaw_append_bytes(out,
                          (const char[]){'\\', (char)('0' + (byte >> 6)),
                                         (char)('0' + (byte >> 3 & 7)), (char)('0' + (byte & 7))},
                          4);
    }
  }
}

void gnaw_print_quoted(struct gnaw_byte_buffer *out, struct gnaw_slice bytes, bool keep_utf8) {
  gnaw_append_text(out, "\"");
  print_escaped(out, bytes, keep_utf8, true);
  gnaw_append_text(out, "\"");
}

void gnaw_print_line(struct gnaw_byte_buffer *out, struct gnaw_slice bytes) {
  print_escaped(out, bytes, true, false);
}

bool gnaw_parse_integer(const char *text, bool *is_negative, uint64_t *magnitude) {
  *is_negative = *text == '-';
  text += *is_negative || *text == '+';
  if (*text < '0' || *text > '9') return false;
  char *end;
  errno = 0;
  *magnitude = strtoull(text, &end, 0);
  return errno == 0 && *end == '\0';
}

bool gnaw_parse_double(const char *text, bool is_float32, double *value) {
  char *end;
  errno = 0;
  *value = read_double(text, &end, is_float32);
  if (end == text || (errno == ERANGE && isinf(*value))) return false;
  return *end == '\0' || ((*end == 'f' || *end == 'F') && end[1] == '\0');
}

static size_t read_digits(const char *text, size_t max_count, uint32_t base, uint32_t *value) {
  size_t count = 0;
  for (*value = 0; count < max_count; count++) {
    uint32_t c = (uint8_t)text[count], digit = c <= '9' ? c - '0' : (c | 0x20) - 'a' + 10;
    if (digit >= base || (c > '9' && c < 'A')) break;
    *value = *value * base + digit;
  }
  return count;
}

size_t gnaw_parse_escape(struct gnaw_byte_buffer *out, const char *text, size_t size) {
  if (size == 0 || *text == '\0') return 0;
  uint32_t value;
  size_t length;
  if (*text == 'u' || *text == 'U') {
    size_t digits = *text == 'u' ? 4 : 8;
    if (size <= digits || read_digits(text + 1, digits, 16, &value) != digits) return 0;
    if (value > GNAW_MAX_CODE_POINT || value >> 11 == 0x1b) return 0;
    uint8_t encoded[GNAW_UTF8_MAX];
    gnaw_append_bytes(out, encoded, gnaw_write_utf8(encoded, value));
    return digits + 1;
  }
  if (*text == 'x' || *text == 'X') {
    length = read_digits(text + 1, GNAW_MIN(size - 1, 2), 16, &value);
    length += length > 0;
  } else if ((length = read_digits(text, GNAW_MIN(size, 3), 8, &value)) == 0) {
    const char *letter = strchr(escape_letters, *text);
    if (!letter) return 0;
    value = (uint8_t)escaped_bytes[letter - escape_letters];
    length = 1;
  }
  if (length == 0 || value > UINT8_MAX) return 0;
  *gnaw_extend_buffer(out, 1) = (char)value;
  return length;
}
