/* A mock password hash. It is fast and weak: never use it for real passwords. */
#ifndef PASSWORD_H
#define PASSWORD_H

#include <stdbool.h>
#include <stdint.h>

struct password_hash {
  uint64_t words[2];
};

struct password_hash password_hash(const char *password);
bool password_matches(struct password_hash hash, const char *guess);

#endif
