/* The report and the inferred contracts, as text. */
#ifndef GNAW_TOOL_SCAN_REPORT_TEXT_REPORT_H
#define GNAW_TOOL_SCAN_REPORT_TEXT_REPORT_H

#include "tool/scan/run/scan_state.h"

#include <stdio.h>

void print_scan_report(FILE *stream, const struct scan_state *scan);

/* Prints a corrections file that states the contract of each selected function. */
void print_contracts(FILE *stream, const struct scan_state *scan);

#endif
