/* A failure that leaves its process running, or ends it with any status, fails in every mode. */
#include "build.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) || run(TEST_PROGRAM("silent", "-o plain")) ||
         run(TEST_PROGRAM("silent",
                          "-fsanitize=address,undefined -fsanitize-recover=all -o recovering")) ||
         run(FUZZ_PROGRAM("silent", "-fsanitize=address,undefined -fsanitize-recover=all -o fuzz"));
}

/* The property must shrink to x = 1000, not be flaky, and fail its replay in process. */
static void expect_shrunk_failure(const char *program, const char *property, const char *cause) {
  expect_status(1, "%s --property=%s", program, property);
  expect_output(cause);
  expect_output("Minimal case");
  expect_output("\nx: 1000\n");
  check(run(UNSYMBOLIZED "%s corpus/%s/*.case", program, property) != 0, "a failing replay of",
        property);
  expect_no_output("PASS");
}

static void expect_artifact(const char *property) {
  check(run("rm -f crash-*; ASAN_OPTIONS=halt_on_error=0:symbolize=0 ./fuzz --property=%s -seed=1 "
            "-runs=5000",
            property) != 0,
        "a failure of", property);
  expect_status(0, "ls crash-*");
}

DEFINE_TEST(ending_the_process_fails_the_case) {
  expect_shrunk_failure("./plain", "calls_quick_exit", "called quick_exit");
  expect_shrunk_failure("./plain", "calls_exec", "replaced its process with exec");
  expect_shrunk_failure("./plain", "exits_on_thread", "called _exit(3)");
  expect_artifact("calls_quick_exit");
  expect_artifact("calls_exec");
  expect_artifact("exits_on_thread");
}

DEFINE_TEST(an_expected_exit_does_not_pass_the_later_files) {
  expect_status(0, "./plain --property=is_expected_to_exit /dev/null");
  expect_status(3, "./plain --property=is_expected_to_exit /dev/null /dev/null");
  expect_output("were not replayed");
}

DEFINE_TEST(a_failure_in_a_child_fails_the_case) {
  expect_shrunk_failure("./plain", "aborts_in_child", "its status was discarded");
  expect_shrunk_failure("./recovering", "overflows_in_child", "signed-integer-overflow");
  expect_artifact("fails_check_in_child");
  expect_artifact("overflows_in_child");
  expect_status(0, "./plain --property=expects_child_to_abort");
}

DEFINE_TEST(a_sanitizer_that_continues_fails_the_case) {
  expect_shrunk_failure("ASAN_OPTIONS=halt_on_error=0 ./recovering", "overflows_heap",
                        "heap-buffer-overflow");
  expect_artifact("overflows_heap");
}

DEFINE_TEST(a_data_race_is_reported_with_both_accesses) {
  expect_status(0, "CC=$CLANG; " TEST_PROGRAM("silent", "-fsanitize=thread -o racing"));
  expect_shrunk_failure("./racing", "races", "data-race");
  expect_status(1, "./racing --property=races --cases=0");
  expect_output(" write_counter ");
  expect_output("global 'shared_counter'");
}

DEFINE_TEST(undefined_behavior_fails_however_ubsan_is_linked) {
  write_text("hook.c", "void __ubsan_on_report(void) {}\n");
  expect_status(
      0, TEST_PROGRAM("silent", "-fsanitize=undefined -fvisibility=hidden hook.c -o hooked"));
  expect_shrunk_failure("./hooked", "overflows_in_child", "signed-integer-overflow");
  expect_status(0, "rm -r corpus; CC=$CLANG; " TEST_PROGRAM(
                       "silent", "-fsanitize=undefined -fsanitize-minimal-runtime -o minimal"));
  expect_shrunk_failure("./minimal", "overflows_in_child", "undefined behavior");
  expect_status(2,
                TEST_PROGRAM("silent", "-fsanitize=undefined -Wl,--exclude-libs,ALL") "&& ./a.out");
  expect_output("without --exclude-libs");
}

DEFINE_TEST(freeing_drawn_memory_has_one_report_in_every_mode) {
  expect_shrunk_failure("./recovering", "frees_drawn_text",
                        "bad-free in gnaw_property_frees_drawn_text");
}

DEFINE_TEST(a_draw_works_or_is_a_usage_error) {
  expect_shrunk_failure("./plain", "draws_in_cleanup", "!is_large()");
  expect_status(2, "./plain --property=draws_on_thread");
  expect_output("draw 'x': called on another thread");
  expect_status(2, "./plain --property=draws_in_child");
  expect_output("draw 'x': called in a forked child");
  expect_artifact("draws_on_thread");
}

DEFINE_TEST(another_threads_case_memory_ends_with_the_case) {
  expect_status(0, "./plain --property=allocates_on_thread --memory=100");
}

DEFINE_TEST(a_daemon_does_not_outlive_the_run) {
  expect_status(0, "./plain --property=starts_daemon");
  expect_status(1, "pgrep -f '^./plain --property=starts_daemon'");
}

DEFINE_TEST(a_setup_that_does_not_return_is_no_pass) {
  expect_status(1, "./plain --property=has_exiting_setup /dev/null");
  expect_output("the setup called exit(0)");
  expect_status(2, "./plain --property=has_blocking_setup");
  expect_output("the setup function blocked");
}

DEFINE_TEST(an_exception_does_not_unwind_out_of_the_case) {
  write_text("throws.cc", "#include <gnaw.h>\n#include <cstdio>\n"
                          "GNAW_PROPERTY(throws) { if (gnaw_bool(\"flag\")) throw 1; }\n"
                          "int main() {\n  try { return gnaw_run(\"throws\"); }\n"
                          "  catch (int) { std::fclose(std::fopen(\"caught\", \"w\")); }\n}\n");
  expect_status(1, "$CXX -g throws.cc" WITH_GNAW_TEST "&& ./a.out");
  expect_output("SIGABRT in gnaw_property_throws");
  expect_status(1, "test -e caught");
}

DEFINE_TEST(a_case_that_needs_an_earlier_thread_is_a_usage_error) {
  write_text(
      "pool.c",
      "#include <gnaw.h>\n#include <pthread.h>\n#include <semaphore.h>\n"
      "static sem_t request, response;\n"
      "static void *serve(void *unused) { for (;;) sem_wait(&request), sem_post(&response); }\n"
      "GNAW_PROPERTY(uses_thread, .timeout_ms = 100) { sem_post(&request); sem_wait(&response); }\n"
      "GNAW_PROPERTY(deadlocks, .timeout_ms = 100) { sem_wait(&response); }\n"
      "int main(int argc, char **argv) {\n  pthread_t thread;\n"
      "  pthread_create(&thread, NULL, serve, NULL);\n  return gnaw_main(argc, argv);\n}\n");
  expect_status(2, COMPILE_TEST("pool.c") "&& ./a.out --property=uses_thread");
  expect_output("none of the threads");
  expect_status(1, "./a.out --property=deadlocks");
  expect_output("hang (timeout)");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(ending_the_process_fails_the_case),
                                     TEST(an_expected_exit_does_not_pass_the_later_files),
                                     TEST(a_failure_in_a_child_fails_the_case),
                                     TEST(a_sanitizer_that_continues_fails_the_case),
                                     TEST(a_data_race_is_reported_with_both_accesses),
                                     TEST(undefined_behavior_fails_however_ubsan_is_linked),
                                     TEST(freeing_drawn_memory_has_one_report_in_every_mode),
                                     TEST(a_draw_works_or_is_a_usage_error),
                                     TEST(another_threads_case_memory_ends_with_the_case),
                                     TEST(a_daemon_does_not_outlive_the_run),
                                     TEST(a_setup_that_does_not_return_is_no_pass),
                                     TEST(an_exception_does_not_unwind_out_of_the_case),
                                     TEST(a_case_that_needs_an_earlier_thread_is_a_usage_error)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
