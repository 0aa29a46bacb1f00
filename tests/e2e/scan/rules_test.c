/* The rules are checks that a written property can call. */
#include "scan.h"

DEFINE_TEST(each_check_fails_only_for_its_bug) {
  expect_status(0, "$CC $CFLAGS \"$SOURCE\"/tests/e2e/scan/rules_props.c " WITH_GNAW_TEST "-lm"
                   " -o rules && TZ=UTC-1 ./rules --property=keeps_every_rule");
  static const char *const reports[][2] = {
      {"idempotence", "\nx: 2\n"},
      {"round_trip", "\nx: 1\n"},
      {"nan", "\nx: 0"},
      {"nan_in_text", "the text holds no NaN"},
      {"sign", "a negative number keeps its sign"},
      {"repetition", "the second time: \"abx\""},
      {"zone", "Sao Paulo: 21"},
      {"locale", "with a decimal comma: 1"},
  };
  for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) {
    expect_status(1, "./rules --property=breaks_%s", reports[i][0]);
    expect_output(reports[i][1]);
  }
}

int main() {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_check_fails_only_for_its_bug)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
