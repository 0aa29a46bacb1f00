/* Decides what a property's run has shown, from its counts and its findings alone. */
#ifndef GNAW_CAMPAIGN_FINAL_STATUS_H
#define GNAW_CAMPAIGN_FINAL_STATUS_H

#include "gnaw.h"
#include "report/result.h"

struct gnaw_run_summary {
  const struct gnaw_settings *settings;
  uint64_t case_budget;
  bool has_searched, was_interrupted, requires_actions;
  bool is_sample;   /* the cases follow the generators' distribution, as a fuzzer's do not */
  bool is_complete; /* every case was enumerated */
};

void gnaw_decide_final_status(struct gnaw_property_result *result,
                              const struct gnaw_run_summary *summary);

/* Whether some required label is neither significantly frequent enough nor significantly too rare.
 */
bool gnaw_is_coverage_undecided(const struct gnaw_property_result *result);

#endif
