/* Runs the solvers on typed draws: one on whole inputs that reached new code, and a local solver
 * or an input-to-state chain on the values that a mutation wrote. */
#ifndef GNAW_SEARCH_STAGES_SOLVE_H
#define GNAW_SEARCH_STAGES_SOLVE_H

#include "search/state.h"
#include "solver/input_to_state_chain.h"
#include "solver/solver.h"

constexpr uint32_t GNAW_SOLVER_QUEUE_SIZE = 32;

/* A solver and its token bucket. */
struct gnaw_budgeted_solver {
  int32_t balance;
  int32_t execution_cost; /* from its last logged execution */
  int32_t idle_count;     /* its executions since a solver found something */
  struct gnaw_solver solver;
};

struct gnaw_solve_stage {
  struct gnaw_budgeted_solver *starting; /* starts on the current execution, or nullptr */
  bool has_new_entry;                    /* since the solver last took one from the queue */
  uint32_t log_period;                   /* mean mutants between logged ones, times 256 */
  uint32_t queued_count;
  struct gnaw_corpus_entry *queue[GNAW_SOLVER_QUEUE_SIZE];
  uint8_t solver_edges[1 << 13]; /* a bit for each edge that a solver covered first, modulo size */
  struct gnaw_budgeted_solver whole, local;
  struct gnaw_patch_chain chain;
  struct gnaw_solver_sites site_state;
};

void gnaw_init_solve_stage(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state);
void gnaw_free_solve_stage(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state);

/* Continues the chain or the local solver, which depend on the last execution. */
bool gnaw_write_local_solver_input(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                                   struct gnaw_candidate *candidate);
bool gnaw_write_queued_solver_input(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                                    struct gnaw_candidate *candidate);

/* Writes a candidate if the selected `parent` is due for a solver. */
bool gnaw_write_favored_solver_input(struct gnaw_solve_stage *stage,
                                     struct gnaw_fuzzer_state *state,
                                     struct gnaw_favored_input *parent,
                                     struct gnaw_candidate *candidate);

/* May log the comparisons of a mutant of `parent`, which may be nullptr, to solve its new values.
 */
void gnaw_plan_local_solve(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                           const struct gnaw_favored_input *parent,
                           struct gnaw_candidate *candidate);

/* Whether one of the last execution's new features is on an edge that a solver covered first. */
bool gnaw_has_solver_feature(struct gnaw_solve_stage *stage, const struct gnaw_execution *last);

void gnaw_observe_for_solver(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state);

#endif
