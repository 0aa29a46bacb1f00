#include <gnaw.h>

#include <stdlib.h>
#include <string.h>

bool is_expected_number(int64_t number);

#ifdef LIBRARY
bool is_expected_number(int64_t number) { return number * 3 + 1 == 370370367370; }
#else
GNAW_PROPERTY(compares) {
  if (!is_expected_number(gnaw_int("number", 0, INT64_MAX / 4))) return;
  GNAW_CHECK(strcmp(gnaw_string("word", 0, 30, NULL), "only a hook sees this") != 0);
}

/* libFuzzer's value profile has up to 128 features for each site that it can distinguish. */
GNAW_PROPERTY(has_sixteen_sites) {
  static volatile uint64_t hits;
  uint64_t value = gnaw_uint("value", 0, UINT64_MAX);
#define FOUR(f, n) f(n) f((n) + 1) f((n) + 2) f((n) + 3)
#define COMPARE(n) hits += value == 0x0123456789abcdefU * (n);
  FOUR(COMPARE, 1) FOUR(COMPARE, 5) FOUR(COMPARE, 9) FOUR(COMPARE, 13)
}

GNAW_PROPERTY(leaks_late) {
  static uint64_t execution_count;
  static void *volatile block;
  GNAW_REPEAT("values", 0, 50) {
    gnaw_state("value", gnaw_uint("value", 0, 100000));
  }
  if (++execution_count > 20000) block = malloc(16);
}
#endif
