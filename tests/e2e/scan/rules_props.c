/* Each rule's check, around code that breaks it and code that does not. */
#define _DEFAULT_SOURCE
#include <gnaw.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int64_t halve(int64_t x) { return x / 2; }
static int64_t twice(int64_t x) { return x * 2; }

GNAW_PROPERTY(breaks_idempotence) {
  const int64_t x = gnaw_int("x", -99, 99);
  GNAW_CHECK_IDEMPOTENT(halve, x);
}

GNAW_PROPERTY(breaks_round_trip) {
  const int64_t x = gnaw_int("x", -99, 99);
  GNAW_CHECK_ROUND_TRIP(halve, twice, x);
}

GNAW_PROPERTY(breaks_nan) {
  const double x = gnaw_double("x", -9, 9);
  GNAW_CHECK_NOT_NAN(1 / x - 2 / x);
}

GNAW_PROPERTY(breaks_nan_in_text) { GNAW_CHECK_NO_NAN_IN("-nan%"); }
GNAW_PROPERTY(breaks_sign) { GNAW_CHECK_KEEPS_SIGN("0.5", "0.5"); }

GNAW_PROPERTY(breaks_repetition) {
  GNAW_SAME_ANSWER(GNAW_EVERY_TIME) {
    gnaw_answer_text(memcpy(gnaw_output(4), "ab", 2));
  }
}

GNAW_PROPERTY(breaks_zone) {
  const time_t when = gnaw_int("when", 0, 1000000);
  GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) {
    gnaw_answer_number(localtime(&when)->tm_hour);
  }
}

GNAW_PROPERTY(breaks_locale) {
  GNAW_SAME_ANSWER(GNAW_EVERY_LOCALE) {
    gnaw_answer_number(strtod("1.5", NULL));
  }
}

GNAW_PROPERTY(keeps_every_rule, .cases = 100) {
  const time_t when = gnaw_int("when", 0, 1000000);
  GNAW_CHECK_IDEMPOTENT(labs, when);
  GNAW_CHECK_ROUND_TRIP(twice, halve, when);
  GNAW_CHECK_NO_NAN_IN("banana");
  GNAW_CHECK_KEEPS_SIGN("0.0", "0.0");
  GNAW_SAME_ANSWER(GNAW_EVERY_TIME) {
    gnaw_answer_written(memcpy(gnaw_output(4), "ab", 2), 4);
  }
  GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) {
    gnaw_answer_number(gmtime(&when)->tm_hour);
  }
  GNAW_SAME_ANSWER(GNAW_EVERY_LOCALE) {
    gnaw_answer(&when, sizeof when);
  }
  GNAW_CHECK_EQ(getenv("TZ"), "UTC-1");
  GNAW_CHECK_EQ(localeconv()->decimal_point, ".");
}
