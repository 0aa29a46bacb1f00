/* Emits one call: its buffers, the call, the test for success, and the release of its memory. */
#ifndef GNAW_TOOL_SCAN_PLAN_CALLS_H
#define GNAW_TOOL_SCAN_PLAN_CALLS_H

#include "tool/scan/plan/property_emitter.h"

/* Fills in call->values, and returns the main output. `label` is the base name of its variable. */
struct c_expression emit_call(struct property_emitter *emitter, struct scan_call *call,
                              const char *label);

#endif
