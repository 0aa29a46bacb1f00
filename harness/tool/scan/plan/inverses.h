/* Finds pairs such as encode and decode, by name and by signature. */
#ifndef GNAW_TOOL_SCAN_PLAN_INVERSES_H
#define GNAW_TOOL_SCAN_PLAN_INVERSES_H

#include "tool/scan/infer/library.h"

/* Returns a table of `functions` by their names in snake case. */
GHashTable *create_inverse_index(scan_function_list functions);

/* Sets function->inverse if `index` has one. */
void find_inverse(GHashTable *index, struct scan_function *function);

#endif
