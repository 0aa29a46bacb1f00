/* Infers whether each parameter is an input or an output, or cannot be generated. */
#ifndef GNAW_TOOL_SCAN_INFER_DIRECTIONS_H
#define GNAW_TOOL_SCAN_INFER_DIRECTIONS_H

#include "tool/scan/infer/library.h"

/* Sets the role of `parameter`, or skips `function`. */
void infer_direction(struct scan_function *function, struct scan_parameter *parameter);

#endif
