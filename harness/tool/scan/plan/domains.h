/* Chooses the constraints within which a rule draws each input. */
#ifndef GNAW_TOOL_SCAN_PLAN_DOMAINS_H
#define GNAW_TOOL_SCAN_PLAN_DOMAINS_H

#include "tool/emit/constraints.h"
#include "tool/scan/plan/test_spec.h"

/* For a ROLE_VALUE parameter. */
struct value_constraints *constrain_value(enum scan_rule rule,
                                          const struct scan_parameter *parameter);

/* For one of the `members` of a ROLE_SETTINGS parameter. Returns nullptr if it stays zero. */
struct value_constraints *constrain_setting(scan_parameter_list members,
                                            const struct scan_parameter *member);

/* For a ROLE_STRING or ROLE_ARRAY parameter. `shared_length` is code for a length that an earlier
 * buffer has fixed, or nullptr. */
struct value_constraints *constrain_buffer(const struct test_spec *spec,
                                           const struct scan_function *function,
                                           const struct scan_parameter *parameter,
                                           const char *shared_length);

#endif
