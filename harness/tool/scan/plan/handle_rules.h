/* Decides which rules relate the functions of a handle type to each other. */
#ifndef GNAW_TOOL_SCAN_PLAN_HANDLE_RULES_H
#define GNAW_TOOL_SCAN_PLAN_HANDLE_RULES_H

#include "tool/scan/plan/test_spec.h"

/* Whether `spec->rule` applies to `spec->function`, which has a handle. Sets `spec->inverse`. */
bool match_handle_rule(struct test_spec *spec);

/* Whether `function` constructs an object of text or bytes, and takes no other object. */
bool is_parser(const struct scan_function *function);

/* Returns a constructor whose arguments can be passed twice, or nullptr. */
const struct scan_function *find_repeatable_constructor(const struct scan_handle *handle);

/* How the parameters of a setter correspond to those of a getter. */
struct accessor_match {
  const struct scan_parameter *keys[MAX_PARAMETER_COUNT]; /* the setter's, by the getter's index */
  const struct scan_parameter *value;                     /* the setter's; nullptr if none match */
  const struct scan_parameter *output;                    /* the getter's */
};
struct accessor_match match_accessors(const struct scan_function *setter,
                                      const struct scan_function *getter);

#endif
