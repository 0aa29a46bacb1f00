#include "programs.h"

static int build_faults(void **state) {
  int status = enter_temporary_directory(state);
  build_program("faults", "faults", WRAP_ALLOCATIONS);
  return status;
}

static void expect_third_allocation_alone(const char *program) {
  expect_minimal_case(program, "double_free", "failing_allocation: 3");
  expect_status(1, "env -i PATH=\"$PATH\" ./%s found/double_free/*.case", program);
}

static void expect_call_site(void) {
  expect_status(0,
                "line=$(grep -n 'the call site' " PROGRAMS "faults.c | cut -d: -f1);"
                "cat found/double_free/*.case;"
                "grep -q \"allocation 3 fails: malloc of 24 bytes in make_five.*faults.c:$line\" "
                "found/double_free/*.case");
}

DEFINE_TEST(one_failing_allocation_is_shown) {
  expect_minimal_case("faults", "double_free", "failing_allocation: 3");
  expect_call_site();
  assert_int_not_equal(run("env -i ./faults found/double_free/*.case"), 0);
  expect_output("free");
}

DEFINE_TEST(clean_error_paths_pass) {
  expect_status(0, "./faults --property=clean_errors");
  expect_status(0, "./faults --property=other_allocations_succeed");
  /* No failure, each of the five, and a sixth that is never reached. */
  expect_status(0, "./faults --property=clean_errors --exhaustive");
  expect_output("complete: all 7 cases");
}

DEFINE_TEST(faults_shrink_to_those_that_matter) {
  expect_minimal_case("faults", "late_allocation", "failing_allocation: 777");
  expect_minimal_case("faults", "retry_fails_too", "failing_allocation: 1 failing_allocation: 2");
  expect_minimal_case("faults", "growth_in_a_step",
                      "steps: [ { grows: true failing_allocation: 2 } ]");
  expect_minimal_case("faults", "mock_fails",
                      "disk_full: false disk_full: false disk_full: true disk_full: false");
  expect_status(0, "./faults --property=faults_are_rare");
  expect_status(0, "./faults --property=consecutive_failures");
}

DEFINE_TEST(the_fuzz_program_fails_allocations_under_asan) {
  if (build_is_sanitized()) skip();
  expect_status(0, "$CLANG -g -O1 -fsanitize=fuzzer,address " PROGRAMS "faults.c -o fuzz "
                   "$(pkg-config --cflags --libs gnaw-fuzz)" WRAP_ALLOCATIONS);
  expect_third_allocation_alone("fuzz");
  expect_output("double-free");
  expect_call_site();
  expect_minimal_case("fuzz", "late_fault_point", "fault: 737");
  expect_status(0, "./fuzz --property=clean_errors -runs=2000 -seed=1");
}

DEFINE_TEST(other_allocators_fail_once_they_are_wrapped) {
  expect_status(3, "./faults --property=other_allocators");
  expect_output("GNAW_FAIL_ALLOCATIONS failed no allocation");
  expect_output("faults.c:");
  build_program("more", "faults",
                WRAP_ALLOCATIONS
                "-Wl,--wrap=strdup,--wrap=strndup,--wrap=reallocarray,--wrap=aligned_alloc,"
                "--wrap=posix_memalign");
  expect_status(0, "./more --property=other_allocators --exhaustive | grep -v ' 0.0%%'");
  expect_output(": complete");
  expect_output("an allocation failed");
  expect_output("all five failed");
}

DEFINE_TEST(a_program_may_wrap_malloc_itself) {
  build_program("own", "own_wrapper", "-Wl,--wrap=malloc");
  expect_status(0, "./own");
}

DEFINE_TEST(a_late_fault_point_is_found_with_every_seed) {
  for (int seed = 1; seed <= 5; seed++) {
    expect_status(1, "rm -rf corpus; ./faults --property=late_fault_point --seed=%d", seed);
    expect_output("fault: 737");
  }
  expect_output("fault point 737 fails in");
}

DEFINE_TEST(steps_before_a_fault_point_are_deleted) {
  expect_minimal_case("faults", "fault_point_in_a_step", "fault: 3 steps: [ { key: 7 } ]");
}

DEFINE_TEST(exhaustive_search_fails_each_point_once) {
  /* No failure, each of the five, and a sixth that is never reached. */
  expect_status(0, "./faults --property=at_most_one_point_fails --exhaustive");
  expect_output("complete: all 7 cases");
}

DEFINE_TEST(unreached_fault_points_are_inconclusive) {
  expect_status(3, "./faults --property=no_fault_point_is_reached");
  expect_output("GNAW_FAULT_POINTS failed no call");
}

DEFINE_TEST(a_skipped_step_ends_its_fault_scopes) {
  expect_status(0, "./faults --property=skipping_ends_fault_scopes");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(one_failing_allocation_is_shown),
      cmocka_unit_test(clean_error_paths_pass),
      cmocka_unit_test(faults_shrink_to_those_that_matter),
      cmocka_unit_test(the_fuzz_program_fails_allocations_under_asan),
      cmocka_unit_test(other_allocators_fail_once_they_are_wrapped),
      cmocka_unit_test(a_program_may_wrap_malloc_itself),
      cmocka_unit_test(a_late_fault_point_is_found_with_every_seed),
      cmocka_unit_test(steps_before_a_fault_point_are_deleted),
      cmocka_unit_test(exhaustive_search_fails_each_point_once),
      cmocka_unit_test(unreached_fault_points_are_inconclusive),
      cmocka_unit_test(a_skipped_step_ends_its_fault_scopes),
  };
  return cmocka_run_group_tests(tests, build_faults, leave_temporary_directory);
}
