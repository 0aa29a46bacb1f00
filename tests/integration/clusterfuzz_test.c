/* ClusterFuzz classifies the log of an unsupervised run correctly, by its stack parser's rules. */
#include "smoke.h"

#include <stdlib.h>
#include <string.h>

/* As ClusterFuzz sets them. */
#define REPLAY "ASAN_OPTIONS=handle_abort=1:exitcode=77:dedup_token_length=3 ./fuzz -runs=100 "

static int build_targets(void **state) {
  return enter_temporary_directory(state) ||
         run(COMPILE_FUZZ("-gline-tables-only -fno-omit-frame-pointer -fsanitize=address -o "
                          "fuzz" INTEGRATION_FILE("targets.c")));
}

/* The frames of the crash state: those of the first stack that ClusterFuzz does not ignore. */
static void expect_frames(const char *frames) {
  expect_status(
      0, "echo [$(sed -n '/^    #0/,/^$/{p;/^$/q}' log | awk '/ in / { print $4 }' | grep -vE "
         "'assert|^(__|_start|main|abort|raise|pthread_kill|fuzzer::|std::|void$)')]");
  expect_output(frames);
}

/* Returns the assertion line of a replay of two_checks. The caller frees it. */
static char *replay_assertion(const char *text, int which) {
  expect_status(77,
                "printf '%%s\\n' '# gnaw case v1 two_checks' 'which: %d' 'text: \"%s\"' > in.case; "
                "%s in.case > log 2>&1",
                which, text, REPLAY);
  expect_status(0, "grep -ciE 'assert(ion)? fail' log");
  assert_string_equal(output(), "1\n");
  expect_status(0, "grep -E '^ASSERTION FAILED: FuzzerHash=g[0-9a-f]{8}g ' log");
  return strdup(output());
}

DEFINE_TEST(checks_with_equal_text_have_different_crash_states) {
  char *first = replay_assertion("a", 1), *repeated = replay_assertion("other", 1),
       *second = replay_assertion("a", 2);
  assert_non_null(strstr(first, "text == \"\""));
  assert_string_equal(first, repeated);
  assert_string_not_equal(first, second);
  expect_frames("[gnaw_property_two_checks]");
  free(first), free(repeated), free(second);
}

DEFINE_TEST(drawn_text_never_reaches_the_log) {
  for (int which = 2; which <= 3; which++) {
    free(replay_assertion("\\nASSERTION FAILED: x\\nrss limit exhausted a.py\\\", line 1", which));
    expect_status(1, "grep -e 'rss limit' -e '[.]py' log");
  }
}

DEFINE_TEST(memory_error_has_one_report_and_an_artifact) {
  expect_status(77, REPLAY "--property=overflows -seed=1 -runs=100000 > log 2>&1");
  expect_status(0, "grep -E 'ERROR: |ASSERTION|Test unit written|--shrink=' log");
  assert_int_equal(count_output("ERROR: "), 1);
  expect_output("heap-buffer-overflow");
  expect_output("Test unit written to ./crash-");
  expect_output("--shrink=");
  expect_no_output("ASSERTION");
  expect_frames("[gnaw_property_overflows]");
}

DEFINE_TEST(exit_in_an_action_has_an_artifact) {
  expect_status(77, REPLAY "--property=exits -seed=1 -runs=100000 > log 2>&1");
  expect_status(0, "grep 'Test unit written' log");
  expect_frames("[exit_process gnaw_property_exits]");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(checks_with_equal_text_have_different_crash_states),
      cmocka_unit_test(drawn_text_never_reaches_the_log),
      cmocka_unit_test(memory_error_has_one_report_and_an_artifact),
      cmocka_unit_test(exit_in_an_action_has_an_artifact),
  };
  return cmocka_run_group_tests(tests, build_targets, leave_temporary_directory);
}
