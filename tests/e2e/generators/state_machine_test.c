#include "programs.h"

#define PUSH_POP_POP                                                                               \
  "steps: [ { action: \"push\" value: 7 }, { action: \"pop\" }, { action: \"pop\" } ]"

static int build_state_machines(void **state) {
  int status = enter_temporary_directory(state);
  build_program("state_machines", "state_machines", "");
  return status;
}

DEFINE_TEST(a_new_action_changes_no_saved_case) {
  expect_minimal_case("state_machines", "stack", PUSH_POP_POP);
  build_program("longer", "state_machines", "-DNEW_ACTION");
  expect_status(1, "./longer found/stack/*.case");
  expect_output("stack->last != 7");
  assert_int_equal(count_output("# ran push"), 1);
  assert_int_equal(count_output("# ran pop"), 2);
}

DEFINE_TEST(a_step_that_may_no_longer_run_is_stale) {
  write_text("old.case", "# gnaw case v1 stack\n" PUSH_POP_POP "\n");
  build_program("stricter", "state_machines", "-DNEW_PRECONDITION");
  expect_status(2, "./stricter old.case");
  expect_output("old.case:2");
  expect_output("'action' is \"pop\"");
  expect_output("one of \"push\" (the actions whose preconditions hold)");
}

DEFINE_TEST(an_action_that_never_ran_is_named) {
  expect_status(0, "./state_machines --property=dead_action | grep -i never");
  expect_output("spill");
  expect_no_output("push");
  assert_int_not_equal(run("./state_machines --property=dead_action --require-actions"), 0);
  expect_output("spill");
  expect_status(0, "./state_machines --property=weights_steer --require-actions");
}

DEFINE_TEST(a_report_replays_in_another_build) {
  const char *values = "steps: [ { action: \"push\" value: 0 }, { action: \"push\" value: 0 } ]";
  expect_minimal_case("state_machines", "guarded", values);
  if (build_is_sanitized())
    build_program("other", "state_machines", "-O2");
  else
    expect_status(0, "$CLANG -O2 " PROGRAMS "state_machines.c -o other" WITH_GNAW_TEST);
  expect_status(1, "./other found/guarded/*.case");
  expect_output("count < 2");
  expect_status(2, "sed 's/push/pus/' found/guarded/*.case > damaged.case; ./other damaged.case");
}

DEFINE_TEST(only_steps_that_ran_are_listed) {
  /* Each of the two steps stores "pop", the first of the table, which cannot run at first. */
  expect_status(0, "printf '\\1\\0%%8s\\1\\0\\0' | tr ' ' '\\0' > bytes;"
                   "./state_machines --property=guarded --show=bytes");
  assert_int_equal(count_output("action: \"push\""), 1);
  assert_int_equal(count_output("action: \"pop\""), 1);
  expect_status(0, "./state_machines --property=stuck");
}

DEFINE_TEST(pools_shrink_to_the_lowest_numbers) {
  expect_minimal_case(
      "state_machines", "files",
      "steps: [ { action: \"open\" mode: 0 file: 0 }, { action: \"open\" mode: 5 file: 1 }, "
      "{ action: \"write\" file: 0 }, { action: \"write\" file: 1 }, "
      "{ action: \"close\" file: 1 } ]");
}

DEFINE_TEST(a_reference_outlives_other_steps) {
  write_text("files.case", "# gnaw case v1 files\nsteps: [\n"
                           "{ action: \"open\" mode: 1 file: 0 },\n"
                           "{ action: \"open\" mode: 2 file: 1 },\n"
                           "{ action: \"open\" mode: 3 file: 2 },\n"
                           "{ action: \"close\" file: 1 }\n]\n");
  expect_status(0, "grep -v 'mode: 1' files.case > fewer.case; ./state_machines --show=fewer.case");
  expect_output("closed the file of mode 2");
  expect_status(2, "grep -v 'mode: 2' files.case > gone.case; ./state_machines gone.case");
  expect_output("the ID of an object that is in the pool");
  expect_status(
      2, "sed 's/3 file: 2/3 file: 0/' files.case > twice.case; ./state_machines twice.case");
  expect_output("no other object");
}

DEFINE_TEST(exhaustive_search_takes_each_sequence_once) {
  /* 1 + 11 + 131 + 1551 sequences, of which the last step has 11 forms, or 12 if it may pop. */
  expect_status(0, "./state_machines --property=three_steps --exhaustive --cases=5000 | tr -d ,");
  expect_output(": complete");
  expect_output("1694");
  /* Ten ways to open, and then those ten, a write or a close. */
  expect_status(0, "./state_machines --property=two_file_steps --exhaustive --cases=5000");
  expect_output("120");
}

DEFINE_TEST(a_cleared_pool_does_not_reuse_ids) {
  expect_minimal_case("state_machines", "lock_after_clear",
                      "steps: [ { action: \"open\" mode: 0 file: 0 }, { action: \"close_all\" }, "
                      "{ action: \"open\" mode: 5 file: 1 }, { action: \"lock\" file: 1 } ]");
}

DEFINE_TEST(a_skipped_step_keeps_the_case_and_does_not_count_as_run) {
  expect_status(0, "./state_machines --property=always_skipped");
  expect_output(" 0 discarded");
  expect_status(0, "./state_machines --property=always_skipped | grep -i never");
  expect_output("lock");
  expect_no_output("close_all");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_new_action_changes_no_saved_case),
      cmocka_unit_test(a_step_that_may_no_longer_run_is_stale),
      cmocka_unit_test(an_action_that_never_ran_is_named),
      cmocka_unit_test(a_report_replays_in_another_build),
      cmocka_unit_test(only_steps_that_ran_are_listed),
      cmocka_unit_test(pools_shrink_to_the_lowest_numbers),
      cmocka_unit_test(a_reference_outlives_other_steps),
      cmocka_unit_test(exhaustive_search_takes_each_sequence_once),
      cmocka_unit_test(a_cleared_pool_does_not_reuse_ids),
      cmocka_unit_test(a_skipped_step_keeps_the_case_and_does_not_count_as_run),
  };
  return cmocka_run_group_tests(tests, build_state_machines, leave_temporary_directory);
}
