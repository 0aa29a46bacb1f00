/* Emits the gnaw draws for a value of a type, within constraints. `name` names the draw. */
#ifndef GNAW_TOOL_EMIT_DRAWS_H
#define GNAW_TOOL_EMIT_DRAWS_H

#include "tool/emit/constraints.h"
#include "tool/emit/emitter.h"

/* Returns an expression that draws a VALUE_NUMBER. */
const char *format_number_draw(const char *name, const struct c_type *type,
                               const struct value_constraints *constraints);

/* Declares a variable that holds a VALUE_STRING, VALUE_BYTES or VALUE_ARRAY of `element`, in a heap
 * block of its exact size. */
struct c_expression emit_sequence_draw(struct emitter *emitter, const char *name,
                                       const struct c_type *element,
                                       const struct value_constraints *constraints);

/* Emits statements that draw into the zeroed lvalue `target`. */
void emit_draw(struct emitter *emitter, const char *target, const char *name,
               const struct c_type *type, const struct value_constraints *constraints);

/* Like emit_draw for a VALUE_RECORD, but opens no group. */
void emit_member_draws(struct emitter *emitter, const char *object,
                       const struct value_constraints *constraints);

#endif
