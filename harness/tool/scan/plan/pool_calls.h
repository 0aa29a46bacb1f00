/* Emits the statements with which a call takes objects from the pool, and updates it afterwards. */
#ifndef GNAW_TOOL_SCAN_PLAN_POOL_CALLS_H
#define GNAW_TOOL_SCAN_PLAN_POOL_CALLS_H

#include "tool/scan/plan/property_emitter.h"

/* Picks each handle that call->inputs lacks, and tests the call's preconditions on them. */
void emit_object_picks(struct property_emitter *emitter, struct scan_call *call);

/* Sets the value of each handle, and creates the objects that the call will fill in. */
void emit_object_creations(struct property_emitter *emitter, struct scan_call *call);

/* Returns the code that passes `object` as `parameter`. */
const char *format_object_argument(const struct scan_parameter *parameter, const char *object);

void emit_pool_update(struct property_emitter *emitter, struct scan_call *call);

/* Returns the name of the function that adds an object of the type to the pool. */
const char *format_provider_name(const struct property_emitter *emitter,
                                 const struct scan_handle *handle);

#endif
