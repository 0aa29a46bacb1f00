/* Emits the body of a function that compares two values within their constraints. The function
 * returns bool, and has the parameter `struct derived_mismatch *mismatch`. */
#ifndef GNAW_TOOL_EMIT_COMPARISONS_H
#define GNAW_TOOL_EMIT_COMPARISONS_H

#include "tool/emit/constraints.h"
#include "tool/emit/emitter.h"

/* The definitions that the statements use. They need <gnaw.h>, <stdarg.h>, <stdio.h> and
 * <string.h>. */
extern const char comparison_support_source[];

/* Emits statements that return false at the first difference between two lvalues. */
void emit_comparison(struct emitter *emitter, const char *actual, const char *expected,
                     const struct c_type *type, const struct value_constraints *constraints);

#endif
