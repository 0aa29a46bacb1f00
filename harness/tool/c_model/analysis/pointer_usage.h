/* What a body does with its pointer parameters: reads, writes, indexes or compares them. */
#ifndef GNAW_TOOL_C_MODEL_ANALYSIS_POINTER_USAGE_H
#define GNAW_TOOL_C_MODEL_ANALYSIS_POINTER_USAGE_H

#include "tool/c_model/analysis/data_flow.h"

/* Returns `*p->items[i].name` for `p->items`. */
const struct c_node *get_outermost_access(const struct c_node *access);

/* `reference` is a pointer variable that points into the parameters `pointers`. */
void analyze_pointer(struct body_analysis *analysis, const struct c_node *reference,
                     uint32_t pointers);

/* `operation` is a comparison or a subtraction, in which one pointer may bound another. */
void analyze_pointer_pair(struct body_analysis *analysis, const struct c_node *operation);

#endif
