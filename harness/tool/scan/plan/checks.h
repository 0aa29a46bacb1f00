/* Emits each rule as checks around one or more calls. */
#ifndef GNAW_TOOL_SCAN_PLAN_CHECKS_H
#define GNAW_TOOL_SCAN_PLAN_CHECKS_H

#include "tool/scan/plan/property_emitter.h"

/* For a spec that has no handle. */
void emit_rule(struct property_emitter *emitter);

void emit_equality_check(struct emitter *code, struct c_expression actual,
                         struct c_expression expected);

/* Emits checks that no output of `call` is NaN. */
void emit_nan_checks(struct property_emitter *emitter, struct scan_call *call);

#endif
