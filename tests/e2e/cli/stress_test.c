/* Processes are killed at random moments, and arbitrary bytes go through every draw. */
#include "build.h"

DEFINE_TEST(killing_a_run_loses_nothing) {
  expect_status(
      0,
      TEST_PROGRAM("bugs", "-o plain") " && \"$SOURCE/tests/e2e/cli/kill.sh\" plain ${ROUNDS:-40}");
  expect_output("rounds survived");
}

/* The sanitize preset runs the same property under ASan and UBSan. */
DEFINE_TEST(any_bytes_decode_with_gnaw_itself_under_msan) {
  if (build_is_sanitized()) skip();
  expect_status(
      0, "drop_in=$PREFIX/share/gnaw/drop-in\n"
         "sed /disable_sanitizer_instrumentation/d \"$drop_in/gnaw.c\" > instrumented.c\n"
         "$CLANG -std=gnu23 -fsanitize=memory -D_GNU_SOURCE -I\"$drop_in\" -I\"$SOURCE/runtime\" "
         "\"$SOURCE/tests/properties/formats_props.c\" instrumented.c "
         "@\"$drop_in/test.flags\" && ./a.out --cases=${CASES:-2000}");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(killing_a_run_loses_nothing),
                                     TEST(any_bytes_decode_with_gnaw_itself_under_msan)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
