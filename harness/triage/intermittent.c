#include "triage/intermittent.h"

#include "system/clock.h"

#include <stdlib.h>

constexpr unsigned REPEATABILITY_RUN_COUNT = 4;
constexpr unsigned RATE_RUN_COUNT = 100;
/* A candidate is run until this many failures are expected, so 1 in 400 failing ones is missed. */
constexpr unsigned EXPECTED_FAILURE_COUNT = 6;

/* Each run of a leak, a hang or runaway memory takes too long to repeat. */
static bool is_quick_to_repeat(const struct gnaw_confirmation *confirmation) {
  return confirmation->minimizer.finding->failure.kind < GNAW_FAILURE_LEAK;
}

void gnaw_check_repeatability(struct gnaw_confirmation *confirmation) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  if (!is_quick_to_repeat(confirmation) || gnaw_get_monotonic_seconds() > minimizer->deadline)
    return;
  if (gnaw_count_failing_runs(minimizer, &minimizer->best, REPEATABILITY_RUN_COUNT) <
          REPEATABILITY_RUN_COUNT &&
      !gnaw_is_interrupted())
    gnaw_mark_intermittent(confirmation);
}

struct failure_rate {
  unsigned failure_count, run_count;
};

static struct failure_rate measure_failure_rate(struct gnaw_minimizer *minimizer,
                                                const gnaw_case_sequence *cases) {
  struct failure_rate rate = {};
  for (; rate.run_count < RATE_RUN_COUNT && !gnaw_is_interrupted() &&
         gnaw_get_monotonic_seconds() < minimizer->deadline;
       rate.run_count++)
    rate.failure_count += gnaw_count_failing_runs(minimizer, cases, 1);
  return rate;
}

/* Leaves `best` empty unless the shrunk case has failed once more. */
static void shrink_with_retries(struct gnaw_confirmation *confirmation, struct failure_rate rate) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  if (minimizer->best.count == 0) gnaw_copy_cases(&minimizer->best, &confirmation->original);
  minimizer->retry_count = EXPECTED_FAILURE_COUNT * rate.run_count / rate.failure_count;
  minimizer->forks_per_candidate = true;
  gnaw_minimize_case_values(minimizer);
  for (unsigned i = 0; i < 4 * minimizer->retry_count && !gnaw_is_interrupted(); i++)
    if (gnaw_confirm_best(confirmation)) return;
  gnaw_clear_cases(&minimizer->best);
  minimizer->has_improved = minimizer->finding->report->shrinking.has_run = false;
}

void gnaw_triage_intermittent(struct gnaw_confirmation *confirmation, bool should_shrink) {
  struct gnaw_minimizer *minimizer = &confirmation->minimizer;
  if (!is_quick_to_repeat(confirmation)) return;
  minimizer->worker->config.limits = confirmation->full_limits;
  struct failure_rate rate = measure_failure_rate(
      minimizer, minimizer->best.count > 0 ? &minimizer->best : &confirmation->original);
  if (rate.failure_count > 0 && should_shrink) {
    shrink_with_retries(confirmation, rate);
    if (minimizer->best.count > 0) rate = measure_failure_rate(minimizer, &minimizer->best);
  }
  if (rate.run_count == 0) return;
  struct gnaw_finding_report *report = minimizer->finding->report;
  free(report->flakiness);
  report->flakiness = gnaw_format_text("the case failed in %u of %u fresh processes",
                                       rate.failure_count, rate.run_count);
}
