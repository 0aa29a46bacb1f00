/* What a body does with its number parameters: checks them, loops over them or indexes with them.
 */
#ifndef GNAW_TOOL_C_MODEL_ANALYSIS_NUMBER_USAGE_H
#define GNAW_TOOL_C_MODEL_ANALYSIS_NUMBER_USAGE_H

#include "tool/c_model/analysis/data_flow.h"

/* `reference` is a variable that was computed from the parameters in `parameter_mask`. */
void analyze_number(struct body_analysis *analysis, const struct c_node *reference,
                    uint32_t parameter_mask);

void analyze_loop(struct body_analysis *analysis, const struct c_node *loop);

#endif
