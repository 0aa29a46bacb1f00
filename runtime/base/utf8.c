#include "base/utf8.h"

size_t gnaw_read_utf8(const uint8_t *text, size_t size, uint32_t *code_point) {
  static const uint32_t min_code_points[] = {0, 0, 0x80, 0x800, 0x10000};
  if (size == 0) return 0;
  uint32_t value = *code_point = text[0];
  if (value < 0x80) return 1;
  size_t length = value < 0xc0 ? 0 : value < 0xe0 ? 2 : value < 0xf0 ? 3 : value < 0xf8 ? 4 : 0;
  if (length == 0 || length > size) return 0;
  value &= 0x7fU >> length;
  for (size_t i = 1; i < length; i++) {
    if ((text[i] & 0xc0) != 0x80) return 0;
    value = value << 6 | (text[i] & 0x3f);
  }
  if (value < min_code_points[length] || value > GNAW_MAX_CODE_POINT || (value >> 11) == 0x1b)
    return 0;
  *code_point = value;
  return length;
}

size_t gnaw_write_utf8(uint8_t *out, uint32_t code_point) {
  size_t length = code_point < 0x80 ? 1 : code_point < 0x800 ? 2 : code_point < 0x10000 ? 3 : 4;
  for (size_t i = length - 1; i > 0; i--, code_point >>= 6)
    out[i] = (uint8_t)(0x80 | (code_point & 0x3f));
  out[0] = (uint8_t)(length == 1 ? code_point : 0xff00U >> length | code_point);
  return length;
}

size_t gnaw_measure_valid_utf8(const uint8_t *text, size_t size) {
  size_t offset = 0, length;
  uint32_t code_point;
  while (offset < size && (length = gnaw_read_utf8(text + offset, size - offset, &code_point)))
    offset += length;
  return offset;
}

size_t gnaw_count_code_points(const uint8_t *text, size_t size) {
  size_t count = 0;
  for (size_t i = 0; i < size; i++) count += (text[i] & 0xc0) != 0x80;
  return count;
}
