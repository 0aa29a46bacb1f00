/* The corrections file, whose annotations override the inference. */
#ifndef GNAW_TOOL_SCAN_INFER_ANNOTATIONS_H
#define GNAW_TOOL_SCAN_INFER_ANNOTATIONS_H

#include "tool/scan/infer/library.h"

void apply_annotations(struct scan_library *library, const char *path);

/* Returns the contract of `function` as lines of a corrections file. */
string_list format_contract(const struct scan_function *function);

#endif
