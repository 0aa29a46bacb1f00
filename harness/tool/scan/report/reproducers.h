/* Saves each finding as a program that needs no gnaw, and as a regression test. */
#ifndef GNAW_TOOL_SCAN_REPORT_REPRODUCERS_H
#define GNAW_TOOL_SCAN_REPORT_REPRODUCERS_H

#include "tool/scan/run/scan_state.h"

/* Removes the unedited reproducers of earlier scans, and sets the paths in each finding. */
void save_findings(struct scan_state *scan, const char *output_directory);

#endif
