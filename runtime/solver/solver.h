/* Solves the comparisons of one input: first by input-to-state replacement, then numerically. */
#ifndef GNAW_SOLVER_SOLVER_H
#define GNAW_SOLVER_SOLVER_H

#include "solver/input_to_state.h"
#include "solver/numeric_solver.h"
#include "solver/site_state.h"

struct gnaw_solver {
  struct gnaw_solver_sites *site_state;
  struct gnaw_trace trace;
  uint32_t remaining_executions; /* 0 when idle */
  uint32_t next_patch, restart_count;
  bool is_numeric; /* the last input came from `numeric` */
  struct gnaw_patch_list patches;
  struct gnaw_numeric_solver numeric;
};

/* `solver` is zeroed. `log` is overwritten by each execution, and the solver reads it afterwards.
 */
void gnaw_init_solver(struct gnaw_solver *solver, const struct gnaw_cmp_log *log,
                      struct gnaw_solver_sites *site_state, struct gnaw_random *random);
void gnaw_free_solver(struct gnaw_solver *solver);

/* Starts on `trace`, whose comparisons are in the log, and changes only its draws in [first, end).
 * With `is_local` these are few, and the targets are whichever comparisons they affect. */
void gnaw_start_solver(struct gnaw_solver *solver, const struct gnaw_trace *trace, uint32_t first,
                       uint32_t end, bool is_local);

/* Returns false when idle. Otherwise execute `out`, with a sequence log if `*needs_log` was set,
 * and call gnaw_observe_solver_input. */
bool gnaw_write_solver_input(struct gnaw_solver *solver, struct gnaw_byte_writer *out,
                             bool *needs_log);
void gnaw_observe_solver_input(struct gnaw_solver *solver, const struct gnaw_trace *trace,
                               bool has_found_coverage);

/* Whether it has made its cheap attempts, so that little is lost by starting on another input. */
bool gnaw_can_preempt_solver(const struct gnaw_solver *solver);

#endif
