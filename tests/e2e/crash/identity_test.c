/* Distinct bugs get separate reports, and flaky or state-dependent failures are reported as such.
 */
#include "build.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) || run(TEST_PROGRAM("bugs", "-O2 -o plain")) ||
         run(TEST_PROGRAM("bugs", "-fsanitize=address -o checked")) ||
         run(FUZZ_PROGRAM("bugs", "-o fuzz"));
}

DEFINE_TEST(shrinking_keeps_the_original_bug) {
  expect_status(1, "{ printf '\\310\\0\\0\\0'; head -c 200 /dev/zero | tr '\\0' x; } > input\n"
                   "./checked --property=three_by_length --shrink=input");
  expect_status(
      0, "grep -xF 'data: \"'$(printf '\\\\000%%.0s' {1..20})'\"' corpus/*/heap-buffer-overflow-*");
  expect_status(0, "grep -x 'data: \"\"' corpus/*/SIGSEGV-* corpus/*/null-* -s; ls corpus/*/ | "
                   "grep -E 'SIGSEGV|null'");
}

DEFINE_TEST(bugs_found_while_shrinking_are_shrunk_too) {
  write_text("big.case", "# gnaw case v1 two_asserts\nx: 9999\n");
  expect_status(1, "./plain --shrink=big.case");
  expect_output("\nx: 500\n");
  expect_output("\nx: 100\n");
  expect_output("assert in bugs.c: x < 500");
  expect_output("assert in bugs.c: x < 100");
}

DEFINE_TEST(an_access_may_move_within_its_function_while_shrinking) {
  write_text("big.case", "# gnaw case v1 moving_frame\nsize: 999\n");
  expect_status(1, "./checked --shrink=big.case");
  expect_output("\nsize: 21\n");
  check(count_output("Minimal case") == 1, "one bug", "");
}

static void expect_known_bugs_to_be_excluded(const char *program) {
  expect_status(
      1, "rm -rf corpus; %s --property=three_bugs --keep-going | tee report; exit $PIPESTATUS",
      program);
  check(count_output("Minimal case") == 3, "three findings", "");
  expect_output("x: 1000\n");
  expect_output("y: 900\n");
  expect_status(
      1,
      "sed -n 's/^bug: *//p' report | grep shallow | sed 's/$/\\r/' > corpus/known-bugs.txt\n"
      "%s --property=three_bugs --keep-going",
      program);
  check(count_output("Minimal case") == 2, "two findings", "");
  expect_output("KNOWN three_bugs: check in bugs.c: !is_shallow");
  expect_status(0, "sed -n 's/^bug: *//p' report > known; %s --property=three_bugs --known=known",
                program);
}

DEFINE_TEST(keep_going_reports_each_bug_once_and_known_ones_pass) {
  expect_known_bugs_to_be_excluded("./plain --cases=1000");
  expect_known_bugs_to_be_excluded("./fuzz --seed=1 --cases=600");
}

DEFINE_TEST(cases_that_share_state_are_saved_together) {
  expect_status(1, "./plain --property=needs_state");
  expect_output("passes alone");
  expect_output("x: 900\n\n# gnaw case v1 needs_state\nx: 100\n");
  expect_status(134, "./plain corpus/needs_state/*.case");
  expect_status(1, "./plain --property=needs_state --cases=0");
  expect_status(0, "test $(ls corpus/needs_state | wc -l) = 1");
}

DEFINE_TEST(a_diverging_draw_is_named) {
  expect_status(1, "./plain --property=moving_bound");
  expect_output("flaky");
  expect_output("bugs.c:60 with bounds [0, 10]");
  check(count_output("'third'") == 2, "both bounds", "");
  expect_output("seed:   42");
  expect_no_output("inimal");
}

DEFINE_TEST(a_failure_that_does_not_repeat_still_fails) {
  expect_status(1, "./plain --property=fails_once");
  expect_output("flaky");
  expect_output("only this once");
  expect_no_output("inimal");
}

DEFINE_TEST(a_corrupt_heap_is_named_without_a_sanitizer) {
  if (build_is_sanitized()) skip();
  expect_status(1, "./plain --property=corrupts_the_heap_once");
  expect_output("double free");
  expect_output("-fsanitize=address");
}

DEFINE_TEST(a_leak_is_found_beside_a_growing_cache) {
  expect_status(1, "./checked --property=caches_and_leaks");
  expect_output("\nx: 1000\ny: 700\n");
  expect_status(0, "./plain --property=caches_and_leaks --cases=0");
  expect_output("this program may miss the bug of corpus/caches_and_leaks/leak-");
  expect_status(1, "./checked --property=caches_and_leaks --cases=0");
  expect_no_output("may miss");
}

DEFINE_TEST(an_unshrunk_hang_runs_to_the_full_timeout_once) {
  expect_status(1, "./plain --property=logs_before_its_timeout --no-shrink");
  expect_output("did not end within 1 s");
  expect_status(0, "cat long_runs.log");
  assert_string_equal(output(), "run\n");
}

DEFINE_TEST(a_slow_case_is_not_reported_as_a_hang) {
  expect_status(1, "./plain --property=slow_but_finite");
  expect_output("\nx: 100\n");
}

#define LONG_INPUT "head -c 35000 /dev/urandom > input\n"
#define SHRINK_SLOWLY                                                                              \
  LONG_INPUT "set -m; SLOW=30000 ./plain --property=long_input --shrink=input &\n"                 \
             "until ls corpus/*/*-best.case 2> /dev/null; do sleep 0.01; done\n"

DEFINE_TEST(a_long_input_shrinks_to_its_minimum) {
  expect_status(1, LONG_INPUT "./plain --property=long_input --shrink=input");
  expect_status(0, "./plain --export=data corpus/*/*.case | cmp - <(head -c 10001 /dev/zero)");
  expect_status(
      1, "rm -r corpus; SLOW=30000 ./plain --property=long_input --shrink=input --shrink-time=0.1");
  expect_output("budget cut it short");
}

static void expect_checkpoints_and_no_worker(void) {
  expect_status(0, "./plain --export=data corpus/*/*-original.case | cmp - input");
  expect_status(1, "./plain corpus/*/*-best.case");
  expect_status(
      0, "while pgrep -f \"^./plain --property=long_input --shrink=input$\"; do sleep 0.01; done");
}

DEFINE_TEST(an_interrupt_keeps_the_original_and_the_best) {
  expect_status(1, SHRINK_SLOWLY "kill -INT $!; wait $!");
  expect_output("interrupted");
  expect_checkpoints_and_no_worker();
  expect_status(137, "rm -r corpus; " SHRINK_SLOWLY "kill -KILL $!; wait $!");
  expect_checkpoints_and_no_worker();
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(shrinking_keeps_the_original_bug),
                                     TEST(bugs_found_while_shrinking_are_shrunk_too),
                                     TEST(an_access_may_move_within_its_function_while_shrinking),
                                     TEST(keep_going_reports_each_bug_once_and_known_ones_pass),
                                     TEST(cases_that_share_state_are_saved_together),
                                     TEST(a_diverging_draw_is_named),
                                     TEST(a_failure_that_does_not_repeat_still_fails),
                                     TEST(a_corrupt_heap_is_named_without_a_sanitizer),
                                     TEST(a_leak_is_found_beside_a_growing_cache),
                                     TEST(a_slow_case_is_not_reported_as_a_hang),
                                     TEST(an_unshrunk_hang_runs_to_the_full_timeout_once),
                                     TEST(a_long_input_shrinks_to_its_minimum),
                                     TEST(an_interrupt_keeps_the_original_and_the_best)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
