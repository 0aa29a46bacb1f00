/* One bug often fails several properties. It is reported once, and the rest become remarks. */
#ifndef GNAW_TOOL_SCAN_TRIAGE_DEDUPLICATE_H
#define GNAW_TOOL_SCAN_TRIAGE_DEDUPLICATE_H

#include "tool/scan/run/scan_state.h"

/* Leaves one finding for each bug of a selected function and checked rule, in the order of
 * declaration. Each of `known_ids` marks one of them as known. */
void deduplicate_findings(struct scan_state *scan, string_list known_ids);

/* Returns "FUNCTION: RULE", as a line of known-bugs.txt has it. */
const char *format_bug_id(const struct scan_function *function, enum scan_rule rule);

#endif
