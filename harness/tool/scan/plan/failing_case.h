/* The counterexample of a property, as text and as data. */
#ifndef GNAW_TOOL_SCAN_PLAN_FAILING_CASE_H
#define GNAW_TOOL_SCAN_PLAN_FAILING_CASE_H

#include "tool/scan/plan/test_spec.h"

struct failing_case {
  const char *text;
  const char *value_table;  /* its values, as a reproducer has them */
  string_list chosen_steps; /* by a state machine, including those that provide an object */
  string_list sequence;     /* the steps of its sequence only */
  const char
      *faulty_step;  /* the last in which an allocation fails, "" outside a step, or nullptr */
  const char *error; /* why `text` cannot be parsed, or nullptr */
};

struct failing_case parse_failing_case(const struct test_spec *spec, const char *text);

#endif
