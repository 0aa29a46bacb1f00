/* The values that the numeric solver may change: numbers, and the bytes and numerals of strings. */
#ifndef GNAW_SOLVER_VARIABLES_H
#define GNAW_SOLVER_VARIABLES_H

#include "trace/byte_writer.h"

constexpr uint32_t GNAW_MAX_VARIABLES = 48;
constexpr uint32_t GNAW_MAX_VIOLATIONS = 4;
constexpr uint32_t GNAW_MAX_DEPENDENCIES = 12;

/* The change in a comparison's a - b when a variable increases by 1. */
struct gnaw_slope {
  uint32_t comparison; /* 1 + its index in the log */
  uint64_t slope;
};

enum gnaw_variable_encoding { GNAW_AS_DRAWN, GNAW_AS_BYTE, GNAW_AS_NUMERAL, GNAW_AS_CHARACTER };

struct gnaw_variable {
  struct gnaw_draw draw; /* for a range of a string, a synthetic integer draw */
  enum gnaw_variable_encoding encoding;
  uint32_t width, string_offset; /* in the choice bytes */

  int64_t value_step, difference_step; /* from its line search, for the current target */
  uint32_t affected_targets;           /* a bit for each target */
  /* The equalities that its probe violated, each after the earlier ones were restored. If the last
   * could not be restored, this variable is its pivot: it restores that equality for the others. */
  uint32_t violation_count, dependency_count;
  bool is_pivot;
  struct gnaw_slope violations[GNAW_MAX_VIOLATIONS];
  struct gnaw_slope
      dependencies[GNAW_MAX_DEPENDENCIES]; /* the first inequalities that it affects */
};

/* Fills `variables` from the draws in [first, end), last draw first, and returns their number. */
uint32_t gnaw_find_variables(struct gnaw_variable variables[GNAW_MAX_VARIABLES],
                             struct gnaw_random *random, const struct gnaw_trace *trace,
                             uint32_t first, uint32_t end);

void gnaw_write_variables(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                          const struct gnaw_variable *variables, const uint64_t *values,
                          uint32_t count);

#endif
