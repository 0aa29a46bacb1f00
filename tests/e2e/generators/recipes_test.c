#include "programs.h"

DEFINE_TEST(properties_live_inside_a_cmocka_suite) {
  build_program("suite", "inside_cmocka", "-lcmocka");
  expect_status(2, "mkdir -p corpus; env -u CMOCKA_MESSAGE_OUTPUT ./suite");
  expect_output("[       OK ] holds");
  expect_output("[  FAILED  ] breaks");
  expect_output("[  FAILED  ] asserts");
  assert_int_equal(count_output("[       OK ] ordinary_test"), 1);
  expect_saved_case("corpus/breaks", "x: 10");
  expect_saved_case("corpus/asserts", "y: 42");
}

DEFINE_TEST(other_assertions_shrink) {
  build_program("assertions", "other_assertions", "-UNDEBUG");
  expect_minimal_case("assertions", "through_a_macro", "size: 65");
  expect_minimal_case("assertions", "through_assert", "size: 33");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(properties_live_inside_a_cmocka_suite),
      cmocka_unit_test(other_assertions_shrink),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
