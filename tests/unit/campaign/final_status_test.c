/* The status that follows from a run's counts and findings. */
#include "campaign/final_status.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static const struct gnaw_settings default_settings;
static const struct gnaw_run_summary search = {
    .settings = &default_settings, .case_budget = 10000, .has_searched = true, .is_sample = true};

static void expect_decision(struct gnaw_property_result result, struct gnaw_run_summary summary,
                            enum gnaw_status status, const char *message) {
  gnaw_decide_final_status(&result, &summary);
  assert_int_equal(result.status, status);
  assert_non_null(strstr(gnaw_get_buffer_text(&result.message), message));
  gnaw_free_buffer(&result.message);
}

static struct gnaw_property_result make_result(uint64_t passed, uint64_t discarded,
                                               uint64_t failed) {
  return (struct gnaw_property_result){
      .executed = passed + discarded + failed, .passed = passed, .discarded = discarded};
}

static void too_few_passing_cases_are_inconclusive(void **) {
  expect_decision(make_result(0, 0, 0), search, GNAW_STATUS_GAVE_UP, "no case ran");
  expect_decision(make_result(10, 1000, 0), search, GNAW_STATUS_PASSED, "");
  expect_decision(make_result(10, 1001, 0), search, GNAW_STATUS_GAVE_UP, "too many discards");
  expect_decision(make_result(10, 1, 1000), search, GNAW_STATUS_GAVE_UP, "known bug");
  expect_decision(make_result(1000, 1000000, 0), search, GNAW_STATUS_PASSED, "");
}

static void a_complete_enumeration_needs_one_passing_case(void **) {
  struct gnaw_run_summary enumeration = search;
  enumeration.is_complete = true;
  expect_decision(make_result(1, 5000, 0), enumeration, GNAW_STATUS_PASSED, "");
  expect_decision(make_result(0, 5000, 0), enumeration, GNAW_STATUS_GAVE_UP, "too many discards");
}

static void only_unexpected_reportable_findings_fail(void **) {
  struct gnaw_finding_report finding = {.state = GNAW_FINDING_KNOWN}, *findings[] = {&finding};
  struct gnaw_property_result result = make_result(5000, 0, 1);
  result.findings.items = findings;
  result.findings.count = 1;
  expect_decision(result, search, GNAW_STATUS_PASSED, "");
  finding.state = GNAW_FINDING_FLAKY;
  expect_decision(result, search, GNAW_STATUS_FAILED, "1 bug");
  finding.is_expected = true;
  expect_decision(result, search, GNAW_STATUS_PASSED, "found a witness");
}

static void an_interrupt_or_an_empty_replay_is_no_pass(void **) {
  struct gnaw_run_summary interrupted = search, replay = {.settings = &default_settings};
  interrupted.was_interrupted = true;
  expect_decision(make_result(5000, 0, 0), interrupted, GNAW_STATUS_GAVE_UP, "interrupted");
  expect_decision(make_result(0, 0, 0), replay, GNAW_STATUS_SKIPPED, "nothing to replay");
  expect_decision((struct gnaw_property_result){.replayed = 1}, replay, GNAW_STATUS_PASSED, "");
}

static void a_required_label_is_decided_by_significance(void **) {
  char text[] = "large", location[] = "props.c:1";
  struct gnaw_case_count count = {.text = text, .location = location, .required_percent = 10};
  struct gnaw_property_result result = make_result(10000, 0, 0);
  result.counts.items = &count;
  result.counts.count = 1;
  count.cases = 1100;
  assert_false(gnaw_is_coverage_undecided(&result));
  expect_decision(result, search, GNAW_STATUS_PASSED, "");
  count.cases = 950;
  assert_true(gnaw_is_coverage_undecided(&result));
  count.cases = 800;
  assert_false(gnaw_is_coverage_undecided(&result));
  expect_decision(result, search, GNAW_STATUS_GAVE_UP, "'large' is too rare");
}

static void a_failure_has_precedence_over_other_statuses(void **) {
  assert_int_equal(gnaw_combine_status(GNAW_STATUS_ERROR, GNAW_STATUS_FAILED), GNAW_STATUS_FAILED);
  assert_int_equal(gnaw_combine_status(GNAW_STATUS_GAVE_UP, GNAW_STATUS_ERROR), GNAW_STATUS_ERROR);
  assert_int_equal(gnaw_combine_status(GNAW_STATUS_PASSED, GNAW_STATUS_GAVE_UP),
                   GNAW_STATUS_GAVE_UP);
  assert_int_equal(gnaw_combine_status(GNAW_STATUS_SKIPPED, GNAW_STATUS_PASSED),
                   GNAW_STATUS_PASSED);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(too_few_passing_cases_are_inconclusive),
      cmocka_unit_test(a_complete_enumeration_needs_one_passing_case),
      cmocka_unit_test(only_unexpected_reportable_findings_fail),
      cmocka_unit_test(an_interrupt_or_an_empty_replay_is_no_pass),
      cmocka_unit_test(a_required_label_is_decided_by_significance),
      cmocka_unit_test(a_failure_has_precedence_over_other_statuses)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
