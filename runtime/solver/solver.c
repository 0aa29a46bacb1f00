#include "solver/solver.h"

constexpr uint32_t MAX_SELECTED_TARGETS = 32;
constexpr uint32_t MAX_EXECUTIONS = 700;
constexpr uint32_t MIN_EXECUTIONS_BEFORE_PREEMPTION = 100;
constexpr uint32_t MAX_LOCAL_EXECUTIONS = 24;
constexpr uint32_t MAX_RESTARTS = 4;
constexpr uint32_t PATCHES_PER_TARGET = 64;
/* Random mutation closes a smaller distance by itself. */
constexpr uint64_t LARGE_DISTANCE = 256;

struct target_list {
  uint32_t count;
  const struct gnaw_comparison *items[MAX_SELECTED_TARGETS];
};

void gnaw_init_solver(struct gnaw_solver *solver, const struct gnaw_cmp_log *log,
                      struct gnaw_solver_sites *site_state, struct gnaw_random *random) {
  solver->site_state = site_state;
  solver->patches.log = solver->numeric.log = log;
  solver->patches.random = solver->numeric.random = random;
  solver->patches.trace = &solver->trace;
  solver->patches.mode = GNAW_MATCH_THOROUGHLY;
}

void gnaw_free_solver(struct gnaw_solver *solver) { gnaw_free_trace(&solver->trace); }

/* Each failed attempt makes the next less likely, and sooner so at a site that was solved before.
 */
static bool should_attempt_site(struct gnaw_solver *solver, uint32_t site) {
  uint8_t *count = &solver->site_state->sites[site].attempt_count;
  unsigned free_attempts = gnaw_was_ever_equal(solver->patches.log, site) ? 1 : 3;
  if (*count > free_attempts &&
      !gnaw_one_in(solver->patches.random, (*count - free_attempts + 1) * *count / free_attempts))
    return false;
  if (*count < 24) ++*count;
  return true;
}

/* One comparison for each site, from the end of the log, where the execution got furthest. */
static void select_targets(struct gnaw_solver *solver, struct target_list *targets,
                           bool selects_solved) {
  const struct gnaw_cmp_log *log = solver->patches.log;
  uint64_t visited_sites[GNAW_MAX_CMP_SEQUENCE / 64] = {};
  for (uint32_t i = log->count; i-- > 0 && targets->count < MAX_SELECTED_TARGETS;) {
    const struct gnaw_comparison *comparison = &log->comparisons[i];
    uint32_t site = comparison->site, bit = site % GNAW_MAX_CMP_SEQUENCE;
    if (comparison->is_equal || gnaw_was_ever_equal(log, site) != selects_solved) continue;
    if (visited_sites[bit / 64] >> bit % 64 & 1) continue;
    /* Any hit of the site may be the one that matters. */
    if (comparison->hit_index > 0 && gnaw_one_in(solver->patches.random, 2)) continue;
    visited_sites[bit / 64] |= UINT64_C(1) << bit % 64;
    if (should_attempt_site(solver, site)) targets->items[targets->count++] = comparison;
  }
}

/* Conditions with no branch between them give coverage only together, so these are solved in
 * order, each from the solution of the one before. */
static void select_final_comparisons(struct gnaw_numeric_solver *numeric) {
  const struct gnaw_cmp_log *log = numeric->log;
  numeric->target_count = 0;
  for (uint32_t i = log->count - GNAW_MIN(log->count, GNAW_MAX_TARGETS); i < log->count; i++)
    if (!log->comparisons[i].is_equal && log->comparisons[i].operands != GNAW_TWO_STRINGS &&
        !gnaw_one_in(numeric->random, 4))
      numeric->targets[numeric->target_count++] = log->comparisons[i];
}

static void add_target(struct gnaw_solver *solver, const struct gnaw_comparison *target) {
  struct gnaw_patch_list *list = &solver->patches;
  struct gnaw_numeric_solver *numeric = &solver->numeric;
  bool is_unsolved = !gnaw_was_ever_equal(list->log, target->site);
  uint32_t first_patch = list->count;
  list->limit = GNAW_MIN(list->count + (is_unsolved ? PATCHES_PER_TARGET : 4), GNAW_MAX_PATCHES);
  gnaw_find_patches(list, target);
  bool has_string_patch = list->count > first_patch &&
                          solver->site_state->sites[target->site].attempt_count <= 1 &&
                          gnaw_is_string(&solver->trace.draws[list->patches[first_patch].draw]);
  if (!has_string_patch && target->operands != GNAW_TWO_STRINGS &&
      numeric->target_count < GNAW_MAX_TARGETS &&
      (is_unsolved || gnaw_get_cmp_distance(target->a, target->b, target->size) >= LARGE_DISTANCE))
    numeric->targets[numeric->target_count++] = *target;
}

void gnaw_start_solver(struct gnaw_solver *solver, const struct gnaw_trace *trace, uint32_t first,
                       uint32_t end, bool is_local) {
  struct gnaw_numeric_solver *numeric = &solver->numeric;
  struct target_list targets = {};
  if (!is_local) {
    select_targets(solver, &targets, false);
    select_targets(solver, &targets, true);
  }
  bool is_retry = !is_local && gnaw_one_in(numeric->random, targets.count > 0 ? 16 : 2);
  solver->remaining_executions = is_local                        ? MAX_LOCAL_EXECUTIONS
                                 : targets.count > 0 || is_retry ? MAX_EXECUTIONS
                                                                 : 0;
  if (solver->remaining_executions == 0) return;
  gnaw_copy_trace(&solver->trace, trace);
  solver->patches.first = first;
  solver->patches.end = end;
  solver->patches.count = numeric->target_count = solver->next_patch = solver->restart_count = 0;
  for (uint32_t i = 0; i < targets.count; i++) add_target(solver, targets.items[i]);
  numeric->finds_targets = is_local;
  numeric->is_cumulative = is_local ? !gnaw_one_in(numeric->random, 3) : is_retry;
  if (is_retry) select_final_comparisons(numeric);
  gnaw_start_numeric_solver(numeric, &solver->trace, first, end);
}

bool gnaw_can_preempt_solver(const struct gnaw_solver *solver) {
  return solver->remaining_executions < MAX_EXECUTIONS - MIN_EXECUTIONS_BEFORE_PREEMPTION;
}

bool gnaw_write_solver_input(struct gnaw_solver *solver, struct gnaw_byte_writer *out,
                             bool *needs_log) {
  if (solver->remaining_executions == 0) return false;
  solver->remaining_executions--;
  solver->is_numeric = solver->next_patch == solver->patches.count;
  if (!solver->is_numeric) {
    gnaw_apply_patch(out, &solver->trace, &solver->patches.patches[solver->next_patch++]);
    return true;
  }
  if (gnaw_write_numeric_trial(&solver->numeric, out)) return *needs_log = true;
  solver->remaining_executions = 0;
  return false;
}

void gnaw_observe_solver_input(struct gnaw_solver *solver, const struct gnaw_trace *trace,
                               bool has_found_coverage) {
  struct gnaw_numeric_solver *numeric = &solver->numeric;
  struct gnaw_solver_site *sites = solver->site_state->sites;
  /* Passing one check reaches the next, with no new coverage if earlier steps passed them all. */
  if (numeric->finds_targets && numeric->log->count > numeric->baseline_count &&
      solver->restart_count < MAX_RESTARTS && trace->draw_count == solver->trace.draw_count) {
    uint32_t restart_count = solver->restart_count + 1;
    gnaw_start_solver(solver, trace, solver->patches.first, solver->patches.end, true);
    solver->restart_count = restart_count;
  } else if (solver->is_numeric) {
    if (has_found_coverage && numeric->target < numeric->target_count)
      sites[numeric->targets[numeric->target].site].attempt_count = 0;
    gnaw_observe_numeric_trial(numeric);
  } else if (has_found_coverage) {
    sites[solver->patches.patches[solver->next_patch - 1].site].attempt_count = 0;
  }
}
