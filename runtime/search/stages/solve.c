#include "search/stages/solve.h"

#include "search/stages/generate.h"

constexpr uint32_t MIN_LOG_PERIOD = 4 << 8;
constexpr uint32_t MAX_LOG_PERIOD = 32 << 8;

/* The token buckets: a solver's execution costs at least EXECUTION_COST, every other execution
 * refills a little, and a find adds FIND_REWARD. */
constexpr int32_t EXECUTION_COST = 64;
constexpr int32_t FIND_REWARD = 160 * EXECUTION_COST;
constexpr int32_t MAX_BALANCE = 1000 * EXECUTION_COST;
constexpr int32_t MAX_REFILL_RATE = 12;
constexpr int32_t MIN_REFILL_RATE = 2;
constexpr int32_t REFILL_HALF_LIFE = 1024;

void gnaw_init_solve_stage(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_cmp_log *log = &state->observers->cmp.log;
  gnaw_init_solver(&stage->whole.solver, log, &stage->site_state, &state->context.random);
  gnaw_init_solver(&stage->local.solver, log, &stage->site_state, &state->context.random);
  stage->chain.site_state = &stage->site_state;
  stage->chain.list.log = log;
  stage->chain.list.random = &state->context.random;
  stage->log_period = MIN_LOG_PERIOD;
  stage->whole.balance = FIND_REWARD;
}

void gnaw_free_solve_stage(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state) {
  gnaw_free_solver(&stage->whole.solver);
  gnaw_free_solver(&stage->local.solver);
  while (stage->queued_count > 0)
    gnaw_release_entry(&state->corpus, stage->queue[--stage->queued_count]);
}

static unsigned get_solver_origin(const struct gnaw_solve_stage *stage,
                                  const struct gnaw_budgeted_solver *solver) {
  return solver == &stage->whole ? GNAW_FROM_SOLVER : GNAW_FROM_LOCAL_SOLVER;
}

static bool has_budget(const struct gnaw_solve_stage *stage, const struct gnaw_fuzzer_state *state,
                       const struct gnaw_budgeted_solver *solver) {
  return solver->balance > 0 && gnaw_is_origin_enabled(state, get_solver_origin(stage, solver));
}

static void add_budget(struct gnaw_budgeted_solver *solver, int32_t amount) {
  solver->balance = GNAW_MIN(solver->balance + amount, MAX_BALANCE);
}

/* Finds the draws of the last execution that lie in the bytes that its mutator changed. */
static void find_changed_draws(const struct gnaw_execution *last, uint32_t *first, uint32_t *end) {
  const struct gnaw_trace *trace = last->trace;
  *first = 0;
  for (uint32_t high = trace->draw_count; *first < high;) {
    uint32_t middle = *first + (high - *first) / 2;
    if (trace->draws[middle].offset < last->candidate.changed_start)
      *first = middle + 1;
    else
      high = middle;
  }
  for (*end = *first; *end < trace->draw_count; ++*end)
    if (trace->draws[*end].offset >= last->candidate.changed_end) break;
}

static bool continue_solver(struct gnaw_solve_stage *stage, struct gnaw_budgeted_solver *solver,
                            struct gnaw_candidate *candidate) {
  bool needs_log = false;
  if (!gnaw_write_solver_input(&solver->solver, &candidate->out, &needs_log)) return false;
  candidate->origin = get_solver_origin(stage, solver);
  if (needs_log) candidate->cmp_mode = GNAW_CMP_SEQUENCE;
  return true;
}

static bool start_whole_solver(struct gnaw_solve_stage *stage, const struct gnaw_trace *trace,
                               struct gnaw_candidate *candidate) {
  gnaw_write_trace_candidate(candidate, trace, GNAW_FROM_SOLVER, GNAW_CMP_SEQUENCE);
  stage->starting = &stage->whole;
  return true;
}

bool gnaw_write_local_solver_input(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                                   struct gnaw_candidate *candidate) {
  const struct gnaw_execution *last = &state->last;
  stage->starting = nullptr;
  if (last->candidate.cmp_mode != GNAW_CMP_SEQUENCE) stage->chain.remaining_steps = 0;
  if (stage->chain.remaining_steps > 0) {
    uint32_t first, end;
    find_changed_draws(last, &first, &end);
    if (gnaw_write_chain_input(&stage->chain, last->trace, first, end, &candidate->out)) {
      candidate->origin = GNAW_FROM_CHAIN;
      if (stage->chain.remaining_steps > 0) candidate->cmp_mode = GNAW_CMP_SEQUENCE;
      return true;
    }
  }
  return stage->local.solver.remaining_executions > 0 &&
         continue_solver(stage, &stage->local, candidate);
}

bool gnaw_write_queued_solver_input(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                                    struct gnaw_candidate *candidate) {
  /* Every eighth execution is left to the mutators, which a slow property would otherwise starve.
   */
  if (!has_budget(stage, state, &stage->whole) ||
      state->execution_count < GNAW_INITIAL_EXECUTIONS || state->execution_count % 8 == 0)
    return false;
  /* The newest entry has priority, once the current one has had its cheap attempts. */
  if (!(stage->has_new_entry && gnaw_can_preempt_solver(&stage->whole.solver)) &&
      continue_solver(stage, &stage->whole, candidate))
    return true;
  stage->has_new_entry = false;
  if (stage->queued_count == 0) return false;
  struct gnaw_corpus_entry *entry = stage->queue[--stage->queued_count];
  start_whole_solver(stage, &entry->trace, candidate);
  gnaw_release_entry(&state->corpus, entry);
  return true;
}

bool gnaw_write_favored_solver_input(struct gnaw_solve_stage *stage,
                                     struct gnaw_fuzzer_state *state,
                                     struct gnaw_favored_input *parent,
                                     struct gnaw_candidate *candidate) {
  if (parent->remaining_trims > 0) return false;
  /* If it took a solver to find an input, one more step probably needs a solver too. */
  if (parent->remaining_appends > 0 && has_budget(stage, state, &stage->local) &&
      gnaw_write_limited_mutant(state, GNAW_APPEND, &parent->trace, &parent->remaining_appends,
                                candidate)) {
    candidate->cmp_mode = GNAW_CMP_SEQUENCE;
    stage->starting = &stage->local;
    return true;
  }
  if (parent->fuzz_count < parent->next_solve + 16 || !state->observers->cmp.has_records ||
      stage->whole.solver.remaining_executions > 0 || !has_budget(stage, state, &stage->whole))
    return false;
  parent->next_solve = parent->fuzz_count + parent->fuzz_count / 2 + 64;
  return start_whole_solver(stage, &parent->trace, candidate);
}

void gnaw_plan_local_solve(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                           const struct gnaw_favored_input *parent,
                           struct gnaw_candidate *candidate) {
  struct gnaw_random *random = &state->context.random;
  if (candidate->changed_end <= candidate->changed_start || !state->observers->cmp.has_records ||
      candidate->origin == GNAW_FROM_MUTATOR + GNAW_TRIM)
    return;
  /* The log of a long input costs more and is more ambiguous. */
  uint64_t period = (stage->log_period >> 8) * (4 + candidate->out.size / 128) / 4;
  if (parent && parent->penalty <= 4 && parent->fuzz_count < 512) period = 1 + period / 4;
  if (!gnaw_one_in(random, period)) return;
  if (gnaw_one_in(random, 4) && has_budget(stage, state, &stage->local))
    stage->starting = &stage->local;
  else if (gnaw_is_origin_enabled(state, GNAW_FROM_CHAIN))
    gnaw_start_patch_chain(&stage->chain);
  candidate->cmp_mode = GNAW_CMP_SEQUENCE;
}

bool gnaw_has_solver_feature(struct gnaw_solve_stage *stage, const struct gnaw_execution *last) {
  bool has_feature = false;
  for (uint32_t i = 0; i < last->feedback.feature_count; i++) {
    uint32_t edge = last->feedback.features[i].edge;
    uint8_t *byte = &stage->solver_edges[edge / 8 % sizeof stage->solver_edges];
    if (last->feedback.has_new_edge && gnaw_is_solver_origin(last->candidate.origin))
      *byte |= (uint8_t)(1 << edge % 8);
    has_feature |= *byte >> edge % 8 & 1;
  }
  return has_feature;
}

/* Whether a solver reached new code, or new hit counts in code that only solvers reach. Any mutator
 * finds new hit counts elsewhere. */
static bool record_solver_find(struct gnaw_solve_stage *stage,
                               const struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  uint32_t newly_equal_site = state->observers->cmp.newly_equal_site;
  if (!gnaw_is_solver_origin(last->candidate.origin)) return false;
  if (newly_equal_site)
    stage->site_state.sites[newly_equal_site - 1].is_solver_only =
        stage->site_state.has_solver_only_site = true;
  return last->feedback.has_new_cmp_feature || gnaw_has_solver_feature(stage, last);
}

static void update_budgets(struct gnaw_solve_stage *stage, const struct gnaw_fuzzer_state *state,
                           struct gnaw_budgeted_solver *active, bool has_found) {
  const struct gnaw_execution *last = &state->last;
  bool is_logged = last->candidate.cmp_mode == GNAW_CMP_SEQUENCE;
  uint32_t logged_call_count = state->observers->cmp.logged_call_count;
  if (has_found) {
    stage->whole.idle_count = stage->local.idle_count = 0;
    if (active == &stage->whole) add_budget(active, FIND_REWARD);
    add_budget(&stage->local, active == &stage->local ? FIND_REWARD : FIND_REWARD / 2);
  }
  if (has_found || (last->has_set_record && last->candidate.origin == GNAW_FROM_CHAIN))
    stage->log_period = MIN_LOG_PERIOD;
  else if (is_logged && stage->log_period < MAX_LOG_PERIOD)
    stage->log_period += 1 + logged_call_count / 256;
  if (active) {
    if (is_logged) active->execution_cost = EXECUTION_COST + (int32_t)logged_call_count / 8;
    active->balance -= active->execution_cost;
    active->idle_count += active->idle_count < MAX_REFILL_RATE * REFILL_HALF_LIFE;
  } else if (state->execution_count % 8 == 0) {
    for (int i = 0; i < 2; i++) {
      struct gnaw_budgeted_solver *solver = i == 0 ? &stage->whole : &stage->local;
      int32_t rate = MAX_REFILL_RATE * REFILL_HALF_LIFE / (REFILL_HALF_LIFE + solver->idle_count);
      add_budget(solver, 8 * GNAW_MAX(rate, MIN_REFILL_RATE));
    }
  }
}

static void enqueue_entry(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state,
                          struct gnaw_corpus_entry *entry) {
  if (stage->queued_count == GNAW_SOLVER_QUEUE_SIZE) {
    uint64_t index = gnaw_get_random_below(&state->context.random, GNAW_SOLVER_QUEUE_SIZE - 1);
    gnaw_release_entry(&state->corpus, stage->queue[index]);
    stage->queue[index] = stage->queue[--stage->queued_count];
  }
  stage->queue[stage->queued_count++] = gnaw_retain_entry(entry);
  stage->has_new_entry = true;
  if (state->execution_count > GNAW_INITIAL_EXECUTIONS) add_budget(&stage->whole, FIND_REWARD / 4);
}

void gnaw_observe_for_solver(struct gnaw_solve_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  const struct gnaw_feedback_result *feedback = &last->feedback;
  unsigned origin = last->candidate.origin;
  /* A swarm case is too long to solve. Its trimmed form gets the solver as a favored input. */
  if (last->entry && state->observers->cmp.has_records && origin != GNAW_FROM_SWARM &&
      (feedback->has_new_edge || feedback->user.has_new_state ||
       (feedback->has_new_cmp_feature && !gnaw_is_byte_origin(origin))))
    enqueue_entry(stage, state, last->entry);
  if (gnaw_is_byte_origin(origin)) return;
  struct gnaw_budgeted_solver *active = origin == GNAW_FROM_SOLVER         ? &stage->whole
                                        : origin == GNAW_FROM_LOCAL_SOLVER ? &stage->local
                                                                           : nullptr;
  bool has_found = feedback->is_interesting && record_solver_find(stage, state);
  update_budgets(stage, state, active, has_found);
  if (stage->starting && last->candidate.cmp_mode == GNAW_CMP_SEQUENCE) {
    bool is_local = stage->starting == &stage->local;
    uint32_t first = 0, end = last->trace->draw_count;
    if (is_local) find_changed_draws(last, &first, &end);
    gnaw_start_solver(&stage->starting->solver, last->trace, first, end, is_local);
  } else if (active) {
    gnaw_observe_solver_input(&active->solver, last->trace, has_found);
  }
}
