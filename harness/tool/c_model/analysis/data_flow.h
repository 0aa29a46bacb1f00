/* The state of the analysis of one body: which parameters each variable derives from. */
#ifndef GNAW_TOOL_C_MODEL_ANALYSIS_DATA_FLOW_H
#define GNAW_TOOL_C_MODEL_ANALYSIS_DATA_FLOW_H

#include "tool/c_model/body.h"

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define FOR_EACH_BIT(index, parameters)                                                            \
  for (size_t index = 0; index < MAX_PARAMETER_COUNT; index++)                                     \
    if ((parameters) >> (index) & 1)
/* NOLINTEND(bugprone-macro-parentheses) */

struct variable_state {
  uint32_t origins; /* the parameters that it points into, or was computed from */
  bool holds_allocation, is_retained, is_advanced;
};

struct body_analysis {
  struct c_body *body;
  struct variable_state *variables; /* indexed by c_variable.index */
};

/* Returns nullptr unless `node` is a NODE_VARIABLE. */
struct variable_state *get_variable_state(const struct body_analysis *analysis,
                                          const struct c_node *node);

/* Returns the operand with which `expression` starts: p in `&p[i].x + 1`. */
const struct c_node *get_leftmost_operand(const struct c_node *expression);

/* Returns the pointer parameters that the value of `expression` points into. */
uint32_t get_pointer_origins(const struct body_analysis *analysis, const struct c_node *expression);

/* Returns the number parameters from which any variable in `expression` derives. `expression` may
 * be nullptr. */
uint32_t get_number_origins(const struct body_analysis *analysis, const struct c_node *expression);

void add_usage_flags(struct body_analysis *analysis, uint32_t parameters, unsigned flags);

/* Records that each of `parameters` bounds or selects the accesses through `pointers`. */
void add_bounded_pointers(struct body_analysis *analysis, uint32_t parameters, uint32_t pointers);

void add_retaining_member(struct body_analysis *analysis, uint32_t parameters, const char *name);

#endif
