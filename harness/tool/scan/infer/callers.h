/* Learns from the calls that the library, its tests and its examples make. */
#ifndef GNAW_TOOL_SCAN_INFER_CALLERS_H
#define GNAW_TOOL_SCAN_INFER_CALLERS_H

#include "tool/scan/infer/library.h"

/* Call it after infer_handles, and before infer_parameters. */
void learn_from_callers(struct scan_library *library);

#endif
