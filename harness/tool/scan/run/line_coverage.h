/* Measures which of the library's lines the properties have reached. */
#ifndef GNAW_TOOL_SCAN_RUN_LINE_COVERAGE_H
#define GNAW_TOOL_SCAN_RUN_LINE_COVERAGE_H

#include "tool/scan/run/scan_state.h"

/* Returns the arguments that make the link of the properties record the blocks that run. */
string_list create_block_recorder(void);

/* Sets the line counts of `scan`, after the properties have run, and skips each function that
 * no case called. */
void measure_line_coverage(struct scan_state *scan);

#endif
