/* Flow-insensitive analysis of a function and its callees. The results are evidence for inference,
 * and are neither sound nor complete. */
#ifndef GNAW_TOOL_C_MODEL_ANALYSIS_ANALYZER_H
#define GNAW_TOOL_C_MODEL_ANALYSIS_ANALYZER_H

#include "tool/c_model/body.h"

/* Call this only after every translation unit has been read. A second call does nothing. */
void analyze_body(struct c_body *body);

#endif
