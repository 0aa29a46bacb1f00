/* Infers which number is the length or the capacity of which buffer. */
#ifndef GNAW_TOOL_SCAN_INFER_LENGTHS_H
#define GNAW_TOOL_SCAN_INFER_LENGTHS_H

#include "tool/scan/infer/library.h"

void pair_lengths(struct scan_function *function);

#endif
