/* --break-at-step. */
#include "build.h"

DEFINE_TEST(the_debugger_stops_before_a_step_of_the_outer_loop) {
  write_text("steps.c", "#include <gnaw.h>\nint step_count;\nGNAW_PROPERTY(steps) {\n"
                        "  GNAW_REPEAT(\"steps\", 5, 5) {\n"
                        "    GNAW_REPEAT(\"inner\", 4, 4) (void)gnaw_bool(\"b\");\n"
                        "    step_count++;\n  }\n}\n");
  build_test_program("steps", "-O0 steps.c");
  expect_status(
      0, ": >empty; ASAN_OPTIONS=detect_leaks=0 gdb -nx -batch -ex run -ex 'print step_count' "
         "-ex continue --args ./steps --break-at-step=3 empty");
  expect_output("stopped before step 3 of 'steps' at steps.c:4");
  expect_output("$1 = 2");
  expect_output("PASS steps");
  expect_status(2, "./steps --break-at-step=3 empty");
  expect_output("needs a debugger");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(the_debugger_stops_before_a_step_of_the_outer_loop)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
