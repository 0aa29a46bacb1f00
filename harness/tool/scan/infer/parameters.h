/* Infers the role of each parameter. Where the evidence allows two readings, the argument is valid
 * under both: a terminated string with its true length, or a large buffer. */
#ifndef GNAW_TOOL_SCAN_INFER_PARAMETERS_H
#define GNAW_TOOL_SCAN_INFER_PARAMETERS_H

#include "tool/scan/infer/library.h"

void infer_parameters(struct scan_function *function);

#endif
