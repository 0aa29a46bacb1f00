#include "campaign/final_status.h"

constexpr uint64_t ENOUGH_PASSED_CASES = 1000;
constexpr uint64_t MAX_UNTESTED_PER_PASSED_CASE = 100;
/* A score test at five standard deviations errs about three times in ten million. As in QuickCheck,
 * a label passes when it is significantly above nine tenths of its requirement. */
constexpr double STANDARD_DEVIATIONS = 5;
constexpr double COVERAGE_TOLERANCE = 0.9;

enum coverage_result { COVERAGE_TOO_LOW, COVERAGE_UNDECIDED, COVERAGE_SUFFICIENT };

/* Returns -1 or 1 if count / total is significantly below or above `fraction`, and otherwise 0. */
static int compare_fraction(uint64_t count, uint64_t total, double fraction) {
  double expected = (double)total * fraction, difference = (double)count - expected;
  if (difference * difference <=
      STANDARD_DEVIATIONS * STANDARD_DEVIATIONS * expected * (1 - fraction))
    return 0;
  return difference < 0 ? -1 : 1;
}

static enum coverage_result test_coverage(const struct gnaw_case_count *count, uint64_t passed) {
  double fraction = count->required_percent / 100;
  if (fraction == 0) return COVERAGE_SUFFICIENT;
  if (compare_fraction(count->cases, passed, fraction) < 0) return COVERAGE_TOO_LOW;
  return compare_fraction(count->cases, passed, fraction * COVERAGE_TOLERANCE) > 0
             ? COVERAGE_SUFFICIENT
             : COVERAGE_UNDECIDED;
}

bool gnaw_is_coverage_undecided(const struct gnaw_property_result *result) {
  enum coverage_result lowest = COVERAGE_SUFFICIENT;
  for (size_t i = 0; i < result->counts.count; i++)
    lowest = GNAW_MIN(lowest, test_coverage(&result->counts.items[i], result->passed));
  return lowest == COVERAGE_UNDECIDED;
}

static void check_counts(struct gnaw_property_result *result,
                         const struct gnaw_run_summary *summary) {
  bool is_undecided = gnaw_is_coverage_undecided(result);
  for (size_t i = 0; i < result->counts.count; i++) {
    const struct gnaw_case_count *count = &result->counts.items[i];
    double percent = 100 * (double)count->cases / (double)result->passed;
    enum coverage_result coverage = test_coverage(count, result->passed);
    bool is_rare_in_sample =
        coverage == COVERAGE_TOO_LOW || (coverage == COVERAGE_UNDECIDED && is_undecided &&
                                         percent < count->required_percent * COVERAGE_TOLERANCE);
    if (summary->is_complete ? percent < count->required_percent
                             : summary->is_sample && is_rare_in_sample)
      gnaw_set_status(result, GNAW_STATUS_GAVE_UP,
                      "the label '%s' is too rare: %.3g%% of cases, where %s requires %g%%",
                      count->text, percent, count->location, count->required_percent);
    if (count->cases > 0) continue;
    if (count->missing_message && (summary->is_complete || result->passed >= ENOUGH_PASSED_CASES))
      gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "%s: %s", count->location,
                      count->missing_message);
    if (count->kind == GNAW_COUNT_OF_ACTION && summary->requires_actions)
      gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "the action '%s' never ran", count->text);
  }
}

/* A case that was discarded, or that stopped at a known bug, has not tested the rest of the
 * property. */
static bool has_tested_too_little(const struct gnaw_property_result *result,
                                  const struct gnaw_run_summary *summary) {
  uint64_t untested = result->executed - result->passed;
  return result->passed == 0 ||
         (!summary->is_complete &&
          result->passed < GNAW_MIN(summary->case_budget, ENOUGH_PASSED_CASES) &&
          untested > MAX_UNTESTED_PER_PASSED_CASE * result->passed);
}

static void decide_search_status(struct gnaw_property_result *result,
                                 const struct gnaw_run_summary *summary) {
  uint64_t known_failures = result->executed - result->passed - result->discarded;
  if (has_tested_too_little(result, summary))
    gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "gave up: %s",
                    known_failures > result->discarded ? "too many cases stop at a known bug"
                    : result->discarded                ? "too many discards"
                                                       : "no case ran");
  else if (summary->settings->expect_witness)
    gnaw_set_status(result, GNAW_STATUS_FAILED, "found no witness");
  else if (summary->settings->expect_failure)
    gnaw_set_status(result, GNAW_STATUS_FAILED, "passed, but was expected to fail");
  else
    check_counts(result, summary);
}

void gnaw_decide_final_status(struct gnaw_property_result *result,
                              const struct gnaw_run_summary *summary) {
  size_t bug_count = 0, expected_count = 0;
  for (size_t i = 0; i < result->findings.count; i++) {
    const struct gnaw_finding_report *finding = result->findings.items[i];
    if (gnaw_needs_full_report(finding)) ++*(finding->is_expected ? &expected_count : &bug_count);
  }
  if (bug_count > 0)
    gnaw_set_status(result, GNAW_STATUS_FAILED, "%zu bug%s", bug_count, bug_count > 1 ? "s" : "");
  else if (result->status != GNAW_STATUS_PASSED)
    return;
  else if (expected_count > 0)
    gnaw_set_status(result, GNAW_STATUS_PASSED, "%s",
                    summary->settings->expect_failure ? "failed as expected" : "found a witness");
  else if (summary->was_interrupted)
    gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "interrupted");
  else if (summary->has_searched)
    decide_search_status(result, summary);
  else if (result->replayed == 0)
    gnaw_set_status(result, GNAW_STATUS_SKIPPED, "nothing to replay");
}
