#include "uuid.h"

static bool is_dash_offset(int offset) {
  return offset == 8 || offset == 13 || offset == 18 || offset == 23;
}

static int parse_hex_digit(char digit) {
  if (digit >= '0' && digit <= '9') return digit - '0';
  if (digit >= 'a' && digit <= 'f') return digit - 'a' + 10;
#ifdef UUID_BUG
  if (digit >= 'A' && digit <= 'F') return digit - 'A';
#else
  if (digit >= 'A' && digit <= 'F') return digit - 'A' + 10;
#endif
  return -1;
}

bool uuid_read(const char *text, struct uuid *uuid) {
  uint8_t *digit = uuid->digits;
  for (int offset = 0; offset < UUID_LENGTH; offset++) {
    if (is_dash_offset(offset) ? text[offset] != '-' : parse_hex_digit(text[offset]) < 0)
      return false;
    if (!is_dash_offset(offset)) *digit++ = (uint8_t)parse_hex_digit(text[offset]);
  }
  return text[UUID_LENGTH] == '\0';
}

void uuid_write(const struct uuid *uuid, char text[UUID_LENGTH + 1]) {
  const uint8_t *digit = uuid->digits;
  for (int offset = 0; offset < UUID_LENGTH; offset++)
    text[offset] = (char)(is_dash_offset(offset) ? '-' : "0123456789abcdef"[*digit++]);
  text[UUID_LENGTH] = '\0';
}
