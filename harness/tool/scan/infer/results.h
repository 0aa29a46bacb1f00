/* Infers what a function returns: its status, its data, and which function frees that. */
#ifndef GNAW_TOOL_SCAN_INFER_RESULTS_H
#define GNAW_TOOL_SCAN_INFER_RESULTS_H

#include "tool/scan/infer/library.h"

void infer_results(const struct scan_library *library, struct scan_function *function);

#endif
