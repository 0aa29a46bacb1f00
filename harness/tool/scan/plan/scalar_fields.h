/* Flattens a value into the parts that a check or a log handles directly. */
#ifndef GNAW_TOOL_SCAN_PLAN_SCALAR_FIELDS_H
#define GNAW_TOOL_SCAN_PLAN_SCALAR_FIELDS_H

#include "tool/emit/emitter.h"

typedef GNAW_VECTOR(struct c_expression) c_expression_list;

/* Returns the numbers, char arrays and counted buffers in `value`. */
c_expression_list list_scalar_fields(struct c_expression value);

/* Returns the type with which to declare a buffer of `element`. */
static inline const char *get_buffer_element_name(const struct c_type *element) {
  return element->kind == TYPE_VOID ? "uint8_t" : element->spelling;
}

#endif
