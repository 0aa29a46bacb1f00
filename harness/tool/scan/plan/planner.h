/* Chooses the test specs for a library. */
#ifndef GNAW_TOOL_SCAN_PLAN_PLANNER_H
#define GNAW_TOOL_SCAN_PLAN_PLANNER_H

#include "tool/scan/plan/test_spec.h"

/* `rules` is the set to check. Updates is_scanned, inverse and skip_reason of each function. */
test_spec_list plan_tests(struct scan_library *library, unsigned rules);

#endif
