/* Emits the rules that relate the functions of a handle type, as steps of a state machine. */
#ifndef GNAW_TOOL_SCAN_PLAN_HANDLE_CHECKS_H
#define GNAW_TOOL_SCAN_PLAN_HANDLE_CHECKS_H

#include "tool/scan/plan/property_emitter.h"

/* emitter->spec is a step for which match_handle_rule returned true. */
void emit_handle_rule(struct property_emitter *emitter);

#endif
