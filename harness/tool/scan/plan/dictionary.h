/* Collects tokens from string literals, since scanf and strchr give the search no comparisons. */
#ifndef GNAW_TOOL_SCAN_PLAN_DICTIONARY_H
#define GNAW_TOOL_SCAN_PLAN_DICTIONARY_H

#include "tool/scan/plan/test_spec.h"

/* Returns the content of a --dict file for `spec`. */
const char *format_dictionary(const struct test_spec *spec);

#endif
