/* Decides which rules a single function is expected to satisfy. */
#ifndef GNAW_TOOL_SCAN_PLAN_APPLICABILITY_H
#define GNAW_TOOL_SCAN_PLAN_APPLICABILITY_H

#include "tool/scan/plan/test_spec.h"

bool is_rule_applicable(enum scan_rule rule, const struct scan_function *function);

#endif
