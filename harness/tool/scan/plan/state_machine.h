/* Emits a state machine: a function for each step, and the property that draws a sequence of them.
 */
#ifndef GNAW_TOOL_SCAN_PLAN_STATE_MACHINE_H
#define GNAW_TOOL_SCAN_PLAN_STATE_MACHINE_H

#include "tool/scan/plan/property_emitter.h"

/* Appends to emitter->definitions the functions of the machine of emitter->spec. Unless `subset` is
 * nullptr, only the steps that it names are defined. */
void emit_machine_definitions(struct property_emitter *emitter, const string_list *subset);

/* Emits the statements of a property that uses those definitions. */
void emit_machine_property(struct property_emitter *emitter, const string_list *subset);

#endif
