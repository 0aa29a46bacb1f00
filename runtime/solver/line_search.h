/* Searches one variable for the value that makes the operands of one comparison equal. It tries the
 * exact solutions of a linear or xor relation, then secant steps, and last a modular relation. */
#ifndef GNAW_SOLVER_LINE_SEARCH_H
#define GNAW_SOLVER_LINE_SEARCH_H

#include "observers/cmp_log.h"
#include "trace/values.h"

/* A value of the variable, and the operands that it produced. */
struct gnaw_line_point {
  uint64_t value;
  struct gnaw_comparison observed;
};

struct gnaw_line_search {
  const struct gnaw_cmp_log *log;
  const struct gnaw_draw *variable;
  struct gnaw_line_point best, secant_point;
  uint64_t last_value;
  long double step;
  uint64_t step_granularity; /* steps are multiples of it, if smaller ones miss the comparison */
  int64_t value_step, difference_step; /* the first step that changed a - b, and the change; or 0 */
  uint64_t modulus;                    /* a multiple of the modulus, while probing for it */
  unsigned stage, miss_count, step_count;
  bool has_improved;
};

void gnaw_start_line_search(struct gnaw_line_search *line, const struct gnaw_cmp_log *log,
                            const struct gnaw_draw *variable, struct gnaw_line_point origin);

/* Returns false when no value remains to try. */
bool gnaw_get_line_search_value(struct gnaw_line_search *line, uint64_t *value);

/* `value` is the executed value, after any repair. `observed` is nullptr if the execution did not
 * reach the comparison. Returns whether this is the best point so far. */
bool gnaw_observe_line_search(struct gnaw_line_search *line, uint64_t value,
                              const struct gnaw_comparison *observed);

/* Solves for an integer from `from`, given that adding 1 to it adds `slope` to a - b. */
bool gnaw_solve_linear(const struct gnaw_draw *variable, const struct gnaw_line_point *from,
                       uint64_t slope, uint64_t *value);

/* Returns the n for which `difference` + n * `difference_step` is a multiple of `modulus`, or 0 if
 * there is none. All three fit in 32 bits, and the last two are nonzero. */
int64_t gnaw_count_steps_to_multiple(int64_t difference, int64_t difference_step, int64_t modulus);

/* Returns `value` + `step`, clamped to the bounds of `variable`. */
uint64_t gnaw_step_value(const struct gnaw_draw *variable, uint64_t value, long double step);

/* Returns the smallest useful step toward the farther bound. */
long double gnaw_get_unit_step(const struct gnaw_draw *variable, uint64_t value);

#endif
