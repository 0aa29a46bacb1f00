/* Reads a project and infers the contracts of its functions. */
#ifndef GNAW_TOOL_SCAN_INFER_INFERENCE_H
#define GNAW_TOOL_SCAN_INFER_INFERENCE_H

#include "tool/scan/infer/filter.h"

/* `annotations_path` is a corrections file, or nullptr. */
struct scan_library *infer_contracts(const struct c_project *project,
                                     const struct scan_filter *filter,
                                     const char *annotations_path);

#endif
