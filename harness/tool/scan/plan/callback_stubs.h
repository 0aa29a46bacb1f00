/* Emits the functions that are passed as callbacks. */
#ifndef GNAW_TOOL_SCAN_PLAN_CALLBACK_STUBS_H
#define GNAW_TOOL_SCAN_PLAN_CALLBACK_STUBS_H

#include "tool/scan/plan/property_emitter.h"

/* Defines a stub, emits the draws that decide its results, and returns its name. `siblings` are as
 * for infer_callback. */
const char *emit_callback_stub(struct property_emitter *emitter, scan_parameter_list siblings,
                               const struct scan_parameter *callback);

#endif
