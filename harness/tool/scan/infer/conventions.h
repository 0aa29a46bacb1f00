/* Infers what the library as a whole assumes of numbers and of allocations. */
#ifndef GNAW_TOOL_SCAN_INFER_CONVENTIONS_H
#define GNAW_TOOL_SCAN_INFER_CONVENTIONS_H

#include "tool/scan/infer/library.h"

/* Call it after infer_ranges. */
void apply_conventions(struct scan_library *library);

#endif
