/* False properties with known minima, as shrink_failure writes them. Each table ends with no name.
 */
#ifndef TESTS_SHRINK_PROBLEMS_H
#define TESTS_SHRINK_PROBLEMS_H

#include <gnaw.h>

struct problem {
  const char *name, *minimum;
  unsigned budget; /* of executions, in the mean */
};

/* The 13 of the shrinking challenge, and others of many kinds. */
extern const struct problem challenges[], value_problems[], shape_problems[], step_problems[],
    open_problems[];

/* The ways in which the challenges can be written. */
struct style {
  const char *name;
  enum { BY_REPEAT, BY_LOOP, BY_FIXED_REPEAT, BY_WHILE } lists;
  enum { BY_CHOICE, BY_INTEGER, BY_BOOLS } branches;
  bool has_groups, returns_early, groups_operands;
};
extern const struct style styles[], *style;

#endif
