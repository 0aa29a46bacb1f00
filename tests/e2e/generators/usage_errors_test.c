#include "programs.h"

static int build_usage_errors(void **state) {
  int status = enter_temporary_directory(state);
  build_program("usage_errors", "usage_errors", "");
  return status;
}

DEFINE_TEST(usage_errors_name_their_cause) {
  static const char *const errors[][2] = {
      {"unknown_zone", "unknown time zone 'Europe/Atlantis'"},
      {"directory_as_zone", "unknown time zone 'Europe'"},
      {"no_such_day", "'2025-02-29' is not a time"},
      {"backward_times", "from min 1970-01-02T00:00:00 to max 1970-01-01T00:00:00"},
      {"distant_time", "not in the years 1 to 9999"},
      {"wide_bound", "the bound 200 does not fit in int8_t"},
      {"wide_unsigned_bound", "the bound 65536 does not fit in uint16_t"},
      {"negative_weight", "option 2 needs a label and a weight of 0 or more"},
      {"large_subset", "min 4 is greater than the count 3"},
      {"bad_original", "the original is not UTF-8"},
      {"negative_tolerance", "the tolerance -1"},
      {"unwrapped", "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc"},
      {"no_budget", "the budget is NULL"},
      {"null_label", "a label is NULL"},
      {"reused_pool", "zero-initialize it in every case"},
      {"duplicate_actions", "two actions are named 'go'"},
      {"pattern", "the pattern is NULL"},
      {"skip_outside_step", "gnaw_skip_step must be called by an action"},
      {"string_and_character", "compares a string with a number"},
      {"flag_list_macro", "not a macro that expands to several"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(errors); i++) {
    expect_status(2, "./usage_errors --property=%s", errors[i][0]);
    expect_output(errors[i][1]);
  }
}

DEFINE_TEST(an_invalid_pattern_is_named) {
  expect_status(2, "PATTERN='a(b' ./usage_errors --property=pattern");
  expect_output("invalid pattern /a(b/ at offset 3: a ( is not closed");
  expect_output("usage_errors.c:");
  expect_status(2, "PATTERN='a^b' ./usage_errors --property=pattern");
  expect_output("the pattern /a^b/ matches no whole string");
}

DEFINE_TEST(missing_or_damaged_tzdata_is_named) {
  expect_status(2, "TZDIR=nowhere ./usage_errors --property=local_time");
  expect_output("Asia/Tokyo needs tzdata, which is not in nowhere");
  expect_status(2, "TZDIR=nowhere ./usage_errors --property=any_zone");
  expect_output("gnaw_any_zone needs tzdata");
  expect_status(2, "mkdir -p cut/Asia; cp /usr/share/zoneinfo/zone.tab cut;"
                   "head -c 200 /usr/share/zoneinfo/Asia/Tokyo > cut/Asia/Tokyo;"
                   "TZDIR=cut ./usage_errors --property=local_time");
  expect_output("unknown time zone 'Asia/Tokyo'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(usage_errors_name_their_cause),
      cmocka_unit_test(an_invalid_pattern_is_named),
      cmocka_unit_test(missing_or_damaged_tzdata_is_named),
  };
  return cmocka_run_group_tests(tests, build_usage_errors, leave_temporary_directory);
}
