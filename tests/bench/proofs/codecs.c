/* Encodings of numbers and text. */
#include "planted_bug.h"

#include <string.h>

GNAW_PROPERTY(zigzag_round_trips) {
  const int64_t value = DRAW_INT64("value");
  const uint64_t encoded = (uint64_t)value << 1 ^ (uint64_t)(value >> UNLESS_BUG(63, 62));
  GNAW_CHECK_EQ((int64_t)(encoded >> 1 ^ -(encoded & 1)), value);
}

static size_t write_varint(uint8_t *out, uint64_t value, uint64_t limit) {
  size_t size = 0;
  for (; value >= limit; value >>= 7) out[size++] = (uint8_t)(value | 0x80);
  out[size++] = (uint8_t)value;
  return size;
}

GNAW_PROPERTY(varint_round_trips) {
  const uint64_t value = DRAW_UINT64("value");
  uint8_t bytes[10];
  const size_t size = write_varint(bytes, value, UNLESS_BUG(0x80, 0x81));
  uint64_t decoded = 0;
  size_t offset = 0;
  do decoded |= (uint64_t)(bytes[offset] & 0x7f) << 7 * offset;
  while (bytes[offset++] & 0x80);
  GNAW_CHECK(decoded == value && !(bytes[size - 1] & 0x80));
}

/* The formula of Protocol Buffers. */
GNAW_PROPERTY(varint_size_formula_is_exact) {
  const uint64_t value = DRAW_UINT64("value");
  uint8_t bytes[10];
  GNAW_CHECK_EQ(((63 - __builtin_clzll(value | 1)) * 9 + UNLESS_BUG(73, 72)) / 64,
                write_varint(bytes, value, 0x80));
}

GNAW_PROPERTY(signed_leb128_round_trips) {
  const int64_t value = DRAW_INT64("value");
  uint8_t bytes[10];
  size_t size = 0;
  for (int64_t rest = value;;) {
    const uint8_t byte = rest & 0x7f;
    rest >>= 7;
    const bool is_last = rest == (byte & 0x40 ? -1 : 0);
    bytes[size++] = is_last ? byte : byte | 0x80;
    if (is_last) break;
  }
  uint64_t decoded = 0;
  for (size_t i = 0; i < size; i++) decoded |= (uint64_t)(bytes[i] & 0x7f) << 7 * i;
  if (7 * size < UNLESS_BUG(64, 63) && bytes[size - 1] & 0x40) decoded |= UINT64_MAX << 7 * size;
  GNAW_CHECK_EQ((int64_t)decoded, value);
}

/* RFC 9000, section 16. */
GNAW_PROPERTY(quic_integer_round_trips) {
  const uint64_t value = gnaw_uint64("value", 0, (UINT64_C(1) << 62) - 1);
  const unsigned exponent = value < 64                                     ? 0
                            : value < 16384                                ? 1
                            : value < UNLESS_BUG(1U << 30, (1U << 30) + 1) ? 2
                                                                           : 3;
  uint8_t bytes[8];
  for (size_t size = 1U << exponent, i = 0; i < size; i++)
    bytes[i] = (uint8_t)(value >> 8 * (size - 1 - i));
  bytes[0] |= (uint8_t)(exponent << 6);
  uint64_t decoded = bytes[0] & 0x3f;
  for (int i = 1; i < 1 << (bytes[0] >> 6); i++) decoded = decoded << 8 | bytes[i];
  GNAW_CHECK_EQ(decoded, value);
}

static size_t encode_utf8(uint8_t *out, uint32_t code_point) {
  static const uint8_t prefixes[] = {0, 0, 0xc0, 0xe0, 0xf0};
  const size_t size = code_point < 0x80                           ? 1
                      : code_point < 0x800                        ? 2
                      : code_point < UNLESS_BUG(0x10000, 0x10001) ? 3
                                                                  : 4;
  for (size_t i = size - 1; i > 0; i--, code_point >>= 6) out[i] = 0x80 | (code_point & 0x3f);
  out[0] = (uint8_t)(prefixes[size] | code_point);
  return size;
}

/* Returns 0 for an ill-formed sequence. */
static size_t decode_utf8(const uint8_t *bytes, size_t available, uint32_t *code_point) {
  static const uint32_t minima[] = {0, 0, 0x80, UNLESS_BUG(0x800, 0x7ff), 0x10000};
  const uint8_t first = bytes[0];
  const size_t size = first < 0x80 ? 1 : first < 0xc0 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : 4;
  if (size == 0 || size > available || first > 0xf7) return 0;
  uint32_t value = size == 1 ? first : first & 0x7fU >> size;
  for (size_t i = 1; i < size; i++) {
    if ((bytes[i] & 0xc0) != 0x80) return 0;
    value = value << 6 | (bytes[i] & 0x3f);
  }
  *code_point = value;
  return value < minima[size] || value > 0x10ffff || value >> 11 == 0x1b ? 0 : size;
}

GNAW_PROPERTY(utf8_round_trips) {
  const uint32_t code_point = DRAW_UINT32("code_point");
  GNAW_ASSUME(code_point <= 0x10ffff && code_point >> 11 != 0x1b);
  uint8_t bytes[4];
  uint32_t decoded = 0;
  const size_t size = encode_utf8(bytes, code_point);
  GNAW_CHECK(decode_utf8(bytes, size, &decoded) == size && decoded == code_point);
}

GNAW_PROPERTY(utf8_decoder_accepts_only_the_shortest_form) {
  const uint32_t word = DRAW_UINT32("word");
  uint8_t bytes[4], encoded[4];
  uint32_t code_point;
  const size_t size = decode_utf8(memcpy(bytes, &word, 4), 4, &code_point);
  if (size > 0) GNAW_CHECK_MEM(encoded, encode_utf8(encoded, code_point), bytes, size);
}

static int decode_base64_digit(char digit) {
  if (digit >= 'A' && digit <= 'Z') return digit - 'A';
  if (digit >= 'a' && digit <= 'z') return digit - 'a' + 26;
  if (digit >= '0' && digit <= UNLESS_BUG('9', '8')) return digit - '0' + 52;
  return digit == '+' ? 62 : digit == '/' ? 63 : -1;
}

GNAW_PROPERTY(base64_round_trips) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  const gnaw_buffer data = gnaw_bytes("data", 0, 8);
  char text[12];
  size_t length = 0, size = 0;
  for (size_t i = 0; i < data.size; i += 3) {
    uint32_t group = 0;
    for (size_t k = 0; k < 3; k++) group = group << 8 | (i + k < data.size ? data.data[i + k] : 0);
    for (size_t k = 0; k < 4 && i + k <= data.size; k++)
      text[length++] = digits[group >> (18 - 6 * k) & 63];
  }
  uint8_t decoded[8];
  for (uint32_t i = 0, bits = 0, bit_count = 0; i < length; i++) {
    const int digit = decode_base64_digit(text[i]);
    GNAW_CHECK(digit >= 0);
    bits = bits << 6 | (uint32_t)digit;
    if ((bit_count += 6) >= 8) decoded[size++] = (uint8_t)(bits >> (bit_count -= 8));
  }
  GNAW_CHECK_MEM(decoded, size, data.data, data.size);
}

GNAW_PROPERTY(hexadecimal_round_trips) {
  const uint64_t value = DRAW_UINT64("value");
  char text[17] = {};
  for (int i = 0; i < 16; i++) text[15 - i] = "0123456789abcdef"[value >> 4 * i & 15];
  uint64_t decoded = 0;
  for (const char *next = text; *next; next++)
    decoded =
        decoded << 4 | (unsigned)(*next < UNLESS_BUG('a', 'b') ? *next - '0' : *next - 'a' + 10);
  GNAW_CHECK_EQ(decoded, value);
}
