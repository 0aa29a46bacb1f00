/* Emits the statements with which a reproducer prints its calls. Each function does nothing unless
 * emitter->logs_calls is set. */
#ifndef GNAW_TOOL_SCAN_PLAN_CALL_LOG_H
#define GNAW_TOOL_SCAN_PLAN_CALL_LOG_H

#include "tool/scan/plan/property_emitter.h"

/* Logs the name and the arguments. `arguments` is the code that is passed for each parameter. */
void emit_call_log(struct property_emitter *emitter, struct scan_call *call, string_list arguments);

/* Records that the call has returned. */
void emit_call_end(struct property_emitter *emitter);

/* Logs the result, and ends the line. */
void emit_return_log(struct property_emitter *emitter, struct scan_call *call);

/* Logs each output on a line of its own. */
void emit_output_log(struct property_emitter *emitter, struct scan_call *call);

#endif
