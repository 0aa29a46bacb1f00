/* Emits the draws of a call's inputs. */
#ifndef GNAW_TOOL_SCAN_PLAN_INPUTS_H
#define GNAW_TOOL_SCAN_PLAN_INPUTS_H

#include "tool/scan/plan/property_emitter.h"

/* Draws each input that call->inputs lacks. */
void emit_input_draws(struct property_emitter *emitter, struct scan_call *call);

#endif
