/* Narrows numbers to the ranges that a function's comment, assertions and loops allow. */
#ifndef GNAW_TOOL_SCAN_INFER_RANGES_H
#define GNAW_TOOL_SCAN_INFER_RANGES_H

#include "tool/scan/infer/library.h"

void infer_ranges(struct scan_function *function);

#endif
