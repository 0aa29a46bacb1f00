/* The scheduler passes correct programs, and finds, shrinks and explains faulty ones. */
#include "build_threads.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run(BUILD_WITH_THREADS("$CC", "correct", THREAD_FIXTURE("correct.c"))) ||
         run(BUILD_WITH_THREADS("$CC", "faulty", THREAD_FIXTURE("faulty.c") FAULTY_STACK)) ||
         run(BUILD_WITH_THREADS("$CC", "classic", CLASSIC_BUGS));
}

DEFINE_TEST(correct_uses_of_each_primitive_pass) {
  expect_status(0, "./correct --seed=1");
  check(count_output("PASS") == 20, "20 passes", "");
}

DEFINE_TEST(classic_bugs_fail_and_their_fixes_pass) {
  expect_status(1, WITHOUT_SOURCE_LINES "./classic --seed=1 --cases=3000 --no-shrink > report");
  expect_status(0, "test $(grep -c '^PASS [a-z_]*_fixed' report) = 12 && "
                   "test $(grep -c '^PASS' report) = 12 || cat report /nonexistent");
}

DEFINE_TEST(a_deadlock_shows_each_thread_and_the_interleaving) {
  expect_status(1, "./classic --seed=1 --property=lock_order");
  expect_output("FAIL lock_order: deadlock");
  expect_output("thread 1 waits in pthread_mutex_lock for thread 2");
  expect_output("thread 2 waits in pthread_mutex_lock for thread 1");
  expect_output("lock_backward");
  expect_output("|      | thread 1: is preempted before pthread_mutex_lock in lock_both");
  expect_status(0, "test $(grep -c after: corpus/lock_order/deadlock-*.case) = 1");
  expect_status(1, WITHOUT_SOURCE_LINES "./classic corpus/lock_order/*.case");
  expect_output("deadlock");
}

DEFINE_TEST(a_livelock_names_the_spinning_threads) {
  expect_status(1, WITHOUT_SOURCE_LINES "./classic --seed=1 --property=mutual_spin --no-shrink");
  expect_output("FAIL mutual_spin: livelock");
  expect_output("thread 2 spins on atomic load");
}

DEFINE_TEST(a_race_shows_both_accesses) {
  expect_status(1, "./classic --seed=1 --property=missing_acquire");
  expect_output("read by thread 1 in consume_value");
  expect_output("write by thread 2 in publish_value");
  expect_output("data-race in publish_value");
}

DEFINE_TEST(a_draw_on_a_thread_shrinks) {
  expect_minimal_case("faulty", "drawn_on_thread", "preemptions: [] x: 100");
}

DEFINE_TEST(state_machines_on_two_threads_replay) {
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty --seed=1 --property=steps_on_threads");
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty corpus/steps_on_threads/*.case");
  expect_output("counter != 11");
}

DEFINE_TEST(a_crash_on_a_thread_has_its_stack) {
  expect_status(1, "./faulty --seed=1 --property=crash_on_thread");
  expect_output(" in crash_on_thread");
}

DEFINE_TEST(a_preemption_may_outlast_a_short_sleep) {
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty --seed=1 --property=sleep_as_synchronization");
  expect_output("counter == 1");
}

DEFINE_TEST(enumeration_covers_the_schedules_within_its_bound) {
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty --seed=1 --property=alternation --exhaustive");
  expect_status(0, "./faulty --seed=1 --property=alternation_beyond_the_bound --exhaustive");
  expect_output("at most 2 preemptions");
}

DEFINE_TEST(an_unmodeled_call_is_named) {
  expect_status(2, "./faulty --seed=1 --property=cancellation");
  expect_output("pthread_cancel in thread 1 is not modeled");
}

DEFINE_TEST(a_call_that_blocks_in_the_kernel_is_named) {
  expect_status(2, "./faulty --seed=1 --property=blocking_stdio --timeout=0.2");
  expect_output("fgets in thread 1 blocked until the timeout");
}

DEFINE_TEST(a_waiting_writer_can_exclude_readers) {
  expect_status(1, WITHOUT_SOURCE_LINES
                "./faulty --seed=1 --property=recursive_read_with_waiting_writer");
  expect_output("thread 1 waits in pthread_rwlock_rdlock");
}

DEFINE_TEST(freeing_a_large_block_races_with_its_use) {
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty --property=race_with_large_free --cases=1");
  expect_output("free by thread 2");
}

/* The first preemption only lets thread 2 start, and is not needed if the threads are swapped. */
DEFINE_TEST(a_linearizability_failure_has_the_fewest_calls_and_preemptions) {
  write_text("aba.case", "# gnaw case v1 stack_is_linearizable\n"
                         "before: [{ action: \"pop\" }]\n"
                         "thread_1: [{ action: \"push\" value: 3 preemptions: [{ after: 0 choice: "
                         "0 }, { after: 5 choice: 0 }] },\n"
                         "           { action: \"pop\" preemptions: [] }]\n"
                         "thread_2: [{ action: \"push\" value: 4 preemptions: [{ after: 2 choice: "
                         "0 }, { after: 0 choice: 0 }] }]\n"
                         "afterwards: [{ action: \"push\" value: 5 }, { action: \"pop\" }]\n");
  expect_status(1,
                WITHOUT_SOURCE_LINES "./faulty --property=stack_is_linearizable --shrink=aba.case");
  expect_status(0,
                "echo $(grep -c action: corpus/*/*.case) calls, $(grep -c after: corpus/*/*.case)");
  expect_output("4 calls, 3\n");
}

DEFINE_TEST(accesses_to_a_threads_own_stack_are_steps_if_races_are_ignored) {
  expect_status(1, WITHOUT_SOURCE_LINES "./faulty --seed=1 --property=plain_lost_update");
  expect_output("is preempted before write");
}

DEFINE_TEST(a_run_without_threads_is_inconclusive) {
  expect_status(3, "./faulty --seed=1 --property=no_thread");
  expect_output("created no thread");
}

DEFINE_TEST(an_intermittent_failure_is_shrunk_and_has_a_rate) {
  expect_status(1, "./faulty --seed=1 --property=intermittent");
  expect_output(" of 100 fresh processes");
  expect_saved_case("corpus/intermittent", "x: 1000");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(correct_uses_of_each_primitive_pass),
      TEST(classic_bugs_fail_and_their_fixes_pass),
      TEST(a_deadlock_shows_each_thread_and_the_interleaving),
      TEST(a_livelock_names_the_spinning_threads),
      TEST(a_race_shows_both_accesses),
      TEST(a_draw_on_a_thread_shrinks),
      TEST(state_machines_on_two_threads_replay),
      TEST(a_crash_on_a_thread_has_its_stack),
      TEST(a_preemption_may_outlast_a_short_sleep),
      TEST(enumeration_covers_the_schedules_within_its_bound),
      TEST(an_unmodeled_call_is_named),
      TEST(a_call_that_blocks_in_the_kernel_is_named),
      TEST(a_waiting_writer_can_exclude_readers),
      TEST(freeing_a_large_block_races_with_its_use),
      TEST(a_linearizability_failure_has_the_fewest_calls_and_preemptions),
      TEST(accesses_to_a_threads_own_stack_are_steps_if_races_are_ignored),
      TEST(a_run_without_threads_is_inconclusive),
      TEST(an_intermittent_failure_is_shrunk_and_has_a_rate)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
