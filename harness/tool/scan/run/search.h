/* Runs each property in a process of its own, so that no function's state affects another's. */
#ifndef GNAW_TOOL_SCAN_RUN_SEARCH_H
#define GNAW_TOOL_SCAN_RUN_SEARCH_H

#include "tool/scan/run/scan_state.h"

/* Appends an unverified finding for each failure, and a remark for each incomplete run. */
void search_properties(struct scan_state *scan);

#endif
