/* To show that wrong passwords are rejected, try small edits of the correct one. */
#include "password.h"

#include <gnaw.h>
#include <string.h>

enum { MAX_LENGTH = 100 };

GNAW_PROPERTY(password_matches_itself) {
  const char *password = gnaw_string("password", 0, MAX_LENGTH, NULL);
  GNAW_CHECK(password_matches(password_hash(password), password));
}

/* This passes even with PASSWORD_BUG: two independent passwords never share 72 bytes. The guess
 * comes from a seed because two draws are not independent: the search often repeats a value. */
GNAW_PROPERTY(random_guess_is_refused) {
  const char *password = gnaw_string("password", 0, MAX_LENGTH, NULL);
  uint64_t state = gnaw_uint("seed", 0, UINT64_MAX);
  size_t size = gnaw_size("size", 0, MAX_LENGTH);
  char *guess = gnaw_alloc(size + 1);
  for (size_t i = 0; i < size; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    guess[i] = (char)(' ' + (state >> 33) % 95);
  }
  GNAW_ASSUME(strcmp(guess, password) != 0);
  GNAW_CHECK(!password_matches(password_hash(password), guess));
}

GNAW_PROPERTY(near_miss_is_refused) {
  const char *password = gnaw_string("password", 0, MAX_LENGTH, NULL);
  const char *guess = gnaw_near_string("guess", password, NULL);
  GNAW_CHECK(!password_matches(password_hash(password), guess));
}
