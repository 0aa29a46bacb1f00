/* One input replays in the debugger's own process, whatever else the corpus holds. */
#include "build.h"

DEFINE_TEST(a_crash_stops_at_its_line) {
  write_text("crash.case", "# gnaw case v1 aborts\nx: 1000\n");
  expect_status(0, TEST_PROGRAM("crashes", "-O0 -o plain"));
  expect_status(0, "mkdir -p corpus/aborts && cd corpus/aborts && seq 30000 | xargs touch");
  expect_status(
      0, "gdb -nx -batch -ex 'dprintf gnaw_property_aborts,\"entered\\n\"' -ex run -ex backtrace "
         "--args ./plain crash.case");
  check(count_output("entered\n") == 1, "one run", "");
  expect_output("SIGABRT");
  expect_output("crashes.c:26\n");
  expect_status(0, "./plain --property=aborts --cases=0");
  expect_output("30000 replayed");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_crash_stops_at_its_line)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
