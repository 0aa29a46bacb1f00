#ifndef GNAW_BASE_UTF8_H
#define GNAW_BASE_UTF8_H

#include <stddef.h>
#include <stdint.h>

constexpr int GNAW_UTF8_MAX = 4;
constexpr int GNAW_MAX_CODE_POINT = 0x10ffff;

/* Reads one well-formed character and returns its length, or 0 if there is none. */
size_t gnaw_read_utf8(const uint8_t *text, size_t size, uint32_t *code_point);

/* Writes at most GNAW_UTF8_MAX bytes and returns their count. */
size_t gnaw_write_utf8(uint8_t *out, uint32_t code_point);

/* The length of the longest well-formed prefix. */
size_t gnaw_measure_valid_utf8(const uint8_t *text, size_t size);

/* The number of characters in well-formed text. */
size_t gnaw_count_code_points(const uint8_t *text, size_t size);

#endif
