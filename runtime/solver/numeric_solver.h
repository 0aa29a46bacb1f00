/* Solves comparisons whose operands are computed from draws. It probes each variable to find the
 * targets that it affects, and then runs a line search on each such variable in turn. When a step
 * violates an earlier condition, it changes another variable to restore that condition. */
#ifndef GNAW_SOLVER_NUMERIC_SOLVER_H
#define GNAW_SOLVER_NUMERIC_SOLVER_H

#include "solver/line_search.h"
#include "solver/variables.h"

constexpr uint32_t GNAW_MAX_TARGETS = 12;

struct gnaw_numeric_solver {
  struct gnaw_line_search line; /* of the current variable */

  /* Set by the owner. */
  const struct gnaw_cmp_log *log; /* of the last execution */
  struct gnaw_random *random;
  struct gnaw_comparison targets[GNAW_MAX_TARGETS];
  uint32_t target_count;
  bool finds_targets; /* it adds the comparisons that the probes affect */
  bool is_cumulative; /* each target starts from the solution of the one before */

  const struct gnaw_trace *trace;
  uint32_t variable_count, baseline_count;
  uint32_t stage, target, variable, pass;
  uint32_t perturbation_count, perturbed;
  uint32_t repair_count, last_violated, repair_variable;
  uint64_t used_repair_variables; /* a bit for each that has repaired an inequality in this trial */
  bool has_improved, is_repairing;

  struct gnaw_comparison best_observed;
  struct gnaw_variable variables[GNAW_MAX_VARIABLES];
  uint64_t best[GNAW_MAX_VARIABLES], trial[GNAW_MAX_VARIABLES];
  struct gnaw_comparison baseline[GNAW_MAX_CMP_SEQUENCE]; /* the log of `trace` */
};

/* The log holds the comparisons of `trace`, which must outlive the search. The variables come from
 * its draws in [first, end). */
void gnaw_start_numeric_solver(struct gnaw_numeric_solver *solver, const struct gnaw_trace *trace,
                               uint32_t first, uint32_t end);

/* Returns false when finished. Otherwise execute `out` with a sequence log, and observe it. */
bool gnaw_write_numeric_trial(struct gnaw_numeric_solver *solver, struct gnaw_byte_writer *out);
void gnaw_observe_numeric_trial(struct gnaw_numeric_solver *solver);

#endif
