/* Finds the structs that can contain themselves through pointers. */
#ifndef GNAW_TOOL_DERIVE_RECURSION_H
#define GNAW_TOOL_DERIVE_RECURSION_H

#include "tool/c_model/types.h"

/* Both look through the pointers and arrays of `type`. */
bool is_recursive_type(const struct c_type *type);
bool contains_recursive_type(const struct c_type *type);

#endif
