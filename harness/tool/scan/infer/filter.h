/* Decides which functions may be called. */
#ifndef GNAW_TOOL_SCAN_INFER_FILTER_H
#define GNAW_TOOL_SCAN_INFER_FILTER_H

#include "tool/scan/infer/library.h"

struct scan_filter {
  string_list included, excluded; /* shell patterns; an empty `included` selects every function */
};

/* Also finds the library's setup function and its replacement for free. */
void filter_functions(struct scan_library *library, const struct scan_filter *filter);

#endif
