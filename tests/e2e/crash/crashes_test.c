/* Every kind of crash is caught, named, shrunk, saved and replayed, with no option set. */
#include "build.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) || run(TEST_PROGRAM("crashes", "-o plain")) ||
         run(TEST_PROGRAM("crashes", "-fsanitize=address,undefined -o checked")) ||
         run(FUZZ_PROGRAM("crashes", "-fsanitize=address -o fuzz"));
}

static void expect_crash(const char *program, const char *property, const char *name) {
  expect_status(1, "%s --property=%s > report; status=$?; cat report; exit $status", program,
                property);
  expect_output(name);
  expect_output("Minimal case");
  expect_output("\nx: 1000\n");
  expect_status(0, "test $(ls corpus/%s | wc -l) = 1 && grep -x 'x: 1000' corpus/%s/*.case",
                property, property);
  check(run("eval \"$(sed -n 's/^replay: //p' report)\"") != 0, "a failing replay of", property);
  expect_no_output("PASS");
}

DEFINE_TEST(signals_and_exits_need_no_sanitizer) {
  expect_crash("./plain", "aborts", "SIGABRT (abort) at ");
  expect_crash("./plain", "asserts", "assertion failed (SIGABRT) at ");
  expect_crash("./plain", "raises", "SIGKILL");
  expect_crash("./plain", "exits", "called exit(0)");
  expect_crash("./plain", "exits_raw", "called _exit(0)");
  expect_crash("./plain", "recurses", "stack-overflow in descend");
  if (!build_is_sanitized()) expect_crash("./plain", "null_write", "through a null pointer");
}

DEFINE_TEST(a_crash_has_one_stack_with_lines) {
  expect_status(1, "./plain --property=aborts");
  check(count_output("#0 gnaw_property_aborts ") == 1, "one stack", "");
  expect_output("crashes.c:26\n");
  expect_status(1, "./checked --property=overflows_heap");
  check(count_output("ERROR: AddressSanitizer") == 1, "one report", "");
  expect_output("in gnaw_property_overflows_heap");
  expect_no_output("gnaw_work");
}

DEFINE_TEST(hangs_and_runaway_memory_are_shrunk) {
  expect_crash("./plain", "spins", "hang");
  expect_crash("./plain", "blocks", "hang");
  expect_crash("./plain --memory=64", "grows", "out of memory");
}

DEFINE_TEST(sanitizer_reports_are_named) {
  expect_crash("./checked", "overflows_heap",
               "heap-buffer-overflow in gnaw_property_overflows_heap");
  expect_crash("./checked", "uses_freed", "heap-use-after-free");
  expect_crash("./checked", "frees_twice", "double-free");
  expect_crash("./checked", "overflows_int", "signed-integer-overflow");
  expect_crash("./checked", "leaks", "leak in gnaw_property_leaks");
}

DEFINE_TEST(memory_sanitizer_reports_are_named) {
  if (build_is_sanitized()) skip();
  expect_status(0, "CC=$CLANG; " TEST_PROGRAM("crashes", "-fsanitize=memory -o memory"));
  expect_crash("./memory", "reads_uninitialized", "use-of-uninitialized-value");
  expect_crash("./memory", "is_noisy", "left:  1000");
}

DEFINE_TEST(the_fuzz_program_supervises_itself) {
  expect_crash("./fuzz --seed=1", "overflows_heap", "heap-buffer-overflow");
  expect_crash("./fuzz --seed=1", "exits", "called exit(0)");
  expect_crash("./fuzz --seed=1", "leaks", "memory leak");
  expect_crash("./fuzz --seed=1", "spins", "hang");
  expect_crash("./fuzz --seed=1", "asserts", "!is_large()");
}

DEFINE_TEST(drawn_memory_has_no_slack) {
  expect_status(1, "./checked --property=reads_past_draw");
  expect_output("heap-buffer-overflow");
  expect_output("\ndata: \"\"");
  expect_status(1, "./checked --property=reads_before_draw");
  expect_output("heap-buffer-overflow");
}

DEFINE_TEST(failures_off_the_main_path_are_reported) {
  expect_crash("./plain", "fails_in_thread", "check failed");
  expect_crash("./plain", "fails_in_child", "check failed");
  expect_crash("./plain", "disables_handlers", "SIGSEGV");
  expect_crash("./plain", "overwrites_case_memory", "gnaw_property_overwrites_case_memory");
  expect_status(1, "./plain --property=leaves_a_child");
  expect_status(0, "for i in {1..500}; do pgrep -f '^./plain --property=leaves_a_child' || exit 0; "
                   "sleep 0.01; done; exit 1");
}

DEFINE_TEST(only_the_final_output_is_shown) {
  expect_status(1, "./plain --property=is_noisy");
  check(count_output("saw <") == 1, "one case's output", "");
  expect_output("saw <1000>");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(signals_and_exits_need_no_sanitizer), TEST(a_crash_has_one_stack_with_lines),
      TEST(hangs_and_runaway_memory_are_shrunk), TEST(sanitizer_reports_are_named),
      TEST(memory_sanitizer_reports_are_named),  TEST(the_fuzz_program_supervises_itself),
      TEST(drawn_memory_has_no_slack),           TEST(failures_off_the_main_path_are_reported),
      TEST(only_the_final_output_is_shown)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
