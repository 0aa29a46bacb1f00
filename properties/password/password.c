#include "password.h"

#include <string.h>

struct password_hash password_hash(const char *password) {
  size_t size = strlen(password);
#ifdef PASSWORD_BUG
  if (size > 72) size = 72; /* as bcrypt does */
#endif
  uint64_t a = 1, b = size;
  for (size_t i = 0; i < size; i++) {
    a = (a ^ (uint8_t)password[i]) * 0x9e3779b97f4a7c15U;
    a ^= a >> 29;
    b = b * 0x100000001b3U + a;
  }
  return (struct password_hash){{a, b}};
}

bool password_matches(struct password_hash hash, const char *guess) {
  struct password_hash other = password_hash(guess);
  return ((hash.words[0] ^ other.words[0]) | (hash.words[1] ^ other.words[1])) == 0;
}
