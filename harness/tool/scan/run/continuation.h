/* Decides how a search continues after a finding, so that it hides no further bugs. */
#ifndef GNAW_TOOL_SCAN_RUN_CONTINUATION_H
#define GNAW_TOOL_SCAN_RUN_CONTINUATION_H

#include "tool/scan/run/scan_state.h"

struct property_run {
  const struct test_spec *spec;
  string_list disabled_steps; /* of a state machine */
  bool ignores_leaks;
  bool seeks_only_checks; /* the function has a crash or a hang, which is reported already */
  const char *known_bugs; /* if set, the search continues past these and any others */
  double load_factor;     /* by which a rerun on a busy machine extends the time limit, or 0 */
  const char *report_path;
};
typedef GNAW_VECTOR(struct property_run) property_run_list;

/* `known_bugs` has a line of known-bugs.txt for each failure of `run`. */
void schedule_continuation(property_run_list *next_runs, struct property_run run,
                           const struct scan_finding *finding, const char *known_bugs);

#endif
