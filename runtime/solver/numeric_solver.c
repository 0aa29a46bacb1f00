#include "solver/numeric_solver.h"

#include "trace/values.h"

#include <string.h>

enum numeric_stage {
  NEAR_PROBE,
  FAR_PROBE,
  SEARCHING,
  PERTURBING,
  JUST_ABOVE,
  JUST_BELOW,
  FINISHED
};
constexpr uint32_t MAX_REPAIRS = 8;
constexpr uint32_t MAX_PASSES = 3;
constexpr uint32_t MAX_PERTURBATIONS = 6;
constexpr uint32_t NEAR_DISTANCE = 64;
constexpr uint32_t MAX_LOOKBACK = 6;

static void reset_best_values(struct gnaw_numeric_solver *solver) {
  for (uint32_t i = 0; i < solver->variable_count; i++)
    solver->best[i] = solver->variables[i].draw.value;
}

void gnaw_start_numeric_solver(struct gnaw_numeric_solver *solver, const struct gnaw_trace *trace,
                               uint32_t first, uint32_t end) {
  solver->trace = trace;
  solver->variable_count = solver->variable = 0;
  solver->is_repairing = false;
  if (solver->target_count > 0 || solver->finds_targets)
    solver->variable_count =
        gnaw_find_variables(solver->variables, solver->random, trace, first, end);
  solver->stage = solver->variable_count > 0 ? NEAR_PROBE : FINISHED;
  if (solver->stage == FINISHED) return;
  solver->baseline_count = solver->log->count;
  memcpy(solver->baseline, solver->log->comparisons,
         solver->log->count * sizeof *solver->log->comparisons);
  reset_best_values(solver);
}

static const struct gnaw_comparison *find_in_log(const struct gnaw_numeric_solver *solver,
                                                 const struct gnaw_comparison *comparison) {
  for (uint32_t i = solver->log->count; i-- > 0;)
    if (solver->log->comparisons[i].site == comparison->site &&
        solver->log->comparisons[i].hit_index == comparison->hit_index)
      return &solver->log->comparisons[i];
  return nullptr;
}

static uint32_t count_common_prefix(const struct gnaw_numeric_solver *solver) {
  uint32_t count = 0, max = GNAW_MIN(solver->baseline_count, solver->log->count);
  while (count < max && solver->baseline[count].site == solver->log->comparisons[count].site)
    count++;
  return count;
}

/* Returns 1 + the index of an equality that no longer holds, or 0. Only the last few before the
 * paths diverge count: an earlier one did not affect the path. */
static uint32_t find_violated_equality(const struct gnaw_numeric_solver *solver) {
  uint32_t end = count_common_prefix(solver);
  bool is_same_path = end == solver->baseline_count && end == solver->log->count;
  uint32_t lookback = is_same_path ? MAX_LOOKBACK : MAX_LOOKBACK / 2;
  for (uint32_t i = end - GNAW_MIN(end, lookback); i < end; i++) {
    const struct gnaw_comparison *before = &solver->baseline[i],
                                 *now = &solver->log->comparisons[i];
    if (before->is_equal && !now->is_equal && now->operands < GNAW_TWO_DOUBLES) return i + 1;
  }
  return 0;
}

static void begin_trial(struct gnaw_numeric_solver *solver, uint64_t value) {
  memcpy(solver->trial, solver->best, solver->variable_count * sizeof *solver->best);
  solver->trial[solver->variable] = value;
  solver->used_repair_variables = 0;
  solver->repair_count = solver->last_violated = 0;
}

static void start_line(struct gnaw_numeric_solver *solver) {
  gnaw_start_line_search(
      &solver->line, solver->log, &solver->variables[solver->variable].draw,
      (struct gnaw_line_point){solver->best[solver->variable], solver->best_observed});
}

/* `observed` is the target under the best values so far, or nullptr to return to the initial
 * values. */
static void start_target(struct gnaw_numeric_solver *solver, uint32_t target,
                         const struct gnaw_comparison *observed) {
  solver->target = target;
  solver->stage = target < solver->target_count ? SEARCHING : FINISHED;
  if (solver->stage == FINISHED) return;
  solver->variable = solver->pass = solver->perturbation_count = 0;
  solver->has_improved = false;
  solver->best_observed = observed ? *observed : solver->targets[target];
  for (uint32_t i = 0; i < solver->variable_count; i++) solver->variables[i].difference_step = 0;
  if (!observed) reset_best_values(solver);
  start_line(solver);
}

static bool restore_equality(struct gnaw_numeric_solver *solver, uint32_t index,
                             uint32_t violated) {
  const struct gnaw_variable *variable = &solver->variables[index];
  struct gnaw_line_point now = {solver->trial[index], solver->log->comparisons[violated - 1]};
  for (uint32_t i = 0; i < variable->violation_count; i++) {
    uint64_t value, slope = variable->violations[i].slope;
    /* Only a remainder can be restored by the variable that violated it. If its probe wrapped
     * around, the true slope has the opposite sign. */
    if (index == solver->variable && gnaw_get_cmp_distance(slope, 0, now.observed.size) > 1)
      slope = gnaw_sign_extend(slope, now.observed.size) < 0 ? 1 : UINT64_MAX;
    if (variable->violations[i].comparison != violated) continue;
    if (!gnaw_solve_linear(&variable->draw, &now, slope, &value)) {
      value = now.value ^ now.observed.a ^ now.observed.b;
      if (index == solver->variable || gnaw_get_cmp_distance(slope, 0, now.observed.size) > 1 ||
          !gnaw_is_in_bounds(&variable->draw, value))
        continue;
    }
    solver->trial[index] = value;
    solver->last_violated = violated;
    solver->repair_variable = index;
    return true;
  }
  return false;
}

static bool is_pivot_for(const struct gnaw_variable *variable, uint32_t violated) {
  return variable->is_pivot &&
         variable->violations[variable->violation_count - 1].comparison == violated;
}

/* Restoring each equality by its own pivot is Gaussian elimination. */
static bool repair_trial(struct gnaw_numeric_solver *solver, uint32_t violated) {
  if (!violated || solver->repair_count++ >= MAX_REPAIRS) return false;
  if (violated == solver->last_violated) {
    /* The linear repair failed, so try an xor relation. */
    const struct gnaw_comparison *now = &solver->log->comparisons[violated - 1];
    solver->repair_count = GNAW_MAX(solver->repair_count, MAX_REPAIRS - 1);
    uint64_t *value = &solver->trial[solver->repair_variable];
    *value ^= now->a ^ now->b;
    return gnaw_is_in_bounds(&solver->variables[solver->repair_variable].draw, *value);
  }
  for (int needs_pivot = 1; needs_pivot >= (solver->stage < SEARCHING); needs_pivot--)
    for (uint32_t i = 0; i < solver->variable_count; i++)
      if (i != solver->variable && is_pivot_for(&solver->variables[i], violated) == needs_pivot &&
          restore_equality(solver, i, violated))
        return true;

  return solver->stage == SEARCHING && restore_equality(solver, solver->variable, violated);
}

static uint64_t get_difference(const struct gnaw_comparison *observed) {
  return observed->a - observed->b;
}

/* The hooks do not report signedness, so this encodes both the signed and the unsigned ordering. */
static int get_ordering(const struct gnaw_comparison *observed) {
  bool is_less =
      gnaw_sign_extend(observed->a, observed->size) < gnaw_sign_extend(observed->b, observed->size);
  return observed->is_equal ? 4 : 2 * is_less + (observed->a < observed->b);
}

static uint64_t get_slope(const struct gnaw_variable *variable, uint32_t comparison) {
  for (uint32_t i = 0; i < variable->dependency_count; i++)
    if (variable->dependencies[i].comparison == comparison) return variable->dependencies[i].slope;
  return 0;
}

static bool set_difference(struct gnaw_numeric_solver *solver, uint32_t index, uint32_t comparison,
                           uint64_t difference) {
  const struct gnaw_variable *variable = &solver->variables[index];
  const struct gnaw_comparison *now = &solver->log->comparisons[comparison - 1];
  int64_t slope = gnaw_sign_extend(get_slope(variable, comparison), now->size);
  if (slope == 0 || solver->used_repair_variables >> index & 1) return false;
  long double shortfall =
      (long double)gnaw_sign_extend(difference - get_difference(now), now->size);
  solver->trial[index] =
      gnaw_step_value(&variable->draw, solver->trial[index], shortfall / (long double)slope);
  solver->used_repair_variables |= UINT64_C(1) << index;
  return true;
}

/* The execution diverged before the target. Another variable follows the one that changed, as the
 * end of a range follows its start; failing that, the changed one stops at the limit that it
 * crossed. */
static bool repair_inequality(struct gnaw_numeric_solver *solver) {
  uint32_t end = count_common_prefix(solver), flipped = end;
  for (; flipped > 0; flipped--) {
    const struct gnaw_comparison *now = &solver->log->comparisons[flipped - 1];
    if (end - flipped == MAX_LOOKBACK) return false;
    if (now->operands < GNAW_TWO_DOUBLES &&
        get_ordering(now) != get_ordering(&solver->baseline[flipped - 1]))
      break;
  }
  if (flipped == 0 || solver->repair_count++ >= MAX_REPAIRS) return false;
  const struct gnaw_comparison *before = &solver->baseline[flipped - 1];
  for (uint32_t i = 0; i < solver->variable_count; i++)
    if (i != solver->variable && set_difference(solver, i, flipped, get_difference(before)))
      return true;
  bool was_below = gnaw_sign_extend(get_difference(before), before->size) < 0;
  return set_difference(solver, solver->variable, flipped, was_below ? UINT64_MAX : 1);
}

static void record_dependencies(struct gnaw_numeric_solver *solver) {
  struct gnaw_variable *variable = &solver->variables[solver->variable];
  uint64_t step = solver->trial[solver->variable] - variable->draw.value;
  uint32_t end = variable->draw.kind == GNAW_DOUBLE ? 0 : count_common_prefix(solver);
  variable->dependency_count = 0;
  for (uint32_t i = 0; i < end && variable->dependency_count < GNAW_MAX_DEPENDENCIES; i++) {
    uint64_t difference_step =
        get_difference(&solver->log->comparisons[i]) - get_difference(&solver->baseline[i]);
    if (difference_step != 0 && !solver->baseline[i].is_equal)
      variable->dependencies[variable->dependency_count++] =
          (struct gnaw_slope){i + 1, difference_step * step};
  }
}

static void add_affected_targets(struct gnaw_numeric_solver *solver) {
  for (uint32_t i = 0; i < GNAW_MIN(solver->baseline_count, solver->log->count); i++) {
    const struct gnaw_comparison *before = &solver->baseline[i],
                                 *now = &solver->log->comparisons[i];
    if (before->site != now->site || solver->target_count == GNAW_MAX_TARGETS) break;
    if (before->is_equal || before->operands == GNAW_TWO_STRINGS ||
        before->a - before->b == now->a - now->b)
      continue;
    uint32_t target = 0;
    while (target < solver->target_count && solver->targets[target].site != before->site) target++;
    if (target == solver->target_count)
      solver->targets[solver->target_count++] = *before;
    else if (gnaw_one_in(solver->random, 4))
      solver->targets[target] = *before;
  }
}

/* Returns whether the probe must run again, with a repair. */
static bool record_violation(struct gnaw_numeric_solver *solver) {
  struct gnaw_variable *variable = &solver->variables[solver->variable];
  uint32_t violated = find_violated_equality(solver), count = variable->violation_count;
  if (!violated || count == GNAW_MAX_VIOLATIONS) return false;
  const struct gnaw_comparison *now = &solver->log->comparisons[violated - 1];
  uint64_t step = solver->trial[solver->variable] - variable->draw.value;
  if (count == 0 || variable->violations[count - 1].comparison < violated)
    variable->violations[variable->violation_count++] =
        (struct gnaw_slope){violated, (now->a - now->b) * step};
  variable->is_pivot = !repair_trial(solver, violated);
  return !variable->is_pivot;
}

/* A variable at the limit of an inequality can move only in the other direction. */
static bool reverse_probe(struct gnaw_numeric_solver *solver) {
  const struct gnaw_variable *variable = &solver->variables[solver->variable];
  uint64_t back = 2 * variable->draw.value - solver->trial[solver->variable];
  if (solver->log->count >= solver->baseline_count || variable->violation_count > 0 ||
      solver->repair_count > 0 || variable->encoding == GNAW_AS_BYTE ||
      !gnaw_is_in_bounds(&variable->draw, back))
    return false;
  begin_trial(solver, back);
  solver->repair_count++;
  return solver->is_repairing = true;
}

static void observe_probe(struct gnaw_numeric_solver *solver) {
  struct gnaw_variable *variable = &solver->variables[solver->variable];
  if (solver->finds_targets) add_affected_targets(solver);
  solver->is_repairing = solver->stage == NEAR_PROBE && record_violation(solver);
  if (solver->is_repairing) return;
  if (solver->stage == NEAR_PROBE && reverse_probe(solver)) return;
  if (solver->stage == NEAR_PROBE) record_dependencies(solver);
  uint32_t unaffected_count = 0;
  for (uint32_t i = 0; i < solver->target_count; i++) {
    const struct gnaw_comparison *target = &solver->targets[i], *now = find_in_log(solver, target);
    if (now ? now->a - now->b != target->a - target->b : variable->violation_count > 0)
      variable->affected_targets |= 1U << i;
    else
      unaffected_count += now != nullptr;
  }
  /* Divisions, shifts and masks hide a small step. */
  bool needs_far_probe = solver->stage == NEAR_PROBE && unaffected_count > 0 &&
                         variable->encoding != GNAW_AS_BYTE && !solver->finds_targets &&
                         (variable->affected_targets == 0 || solver->variable_count <= 8);
  solver->stage = needs_far_probe ? FAR_PROBE : NEAR_PROBE;
  if (!needs_far_probe && ++solver->variable == solver->variable_count)
    start_target(solver, 0, nullptr);
}

static void observe_trial(struct gnaw_numeric_solver *solver) {
  const struct gnaw_comparison *now = find_in_log(solver, &solver->targets[solver->target]);
  uint32_t violated = !now || now->is_equal ? find_violated_equality(solver) : 0;
  solver->is_repairing = repair_trial(solver, violated) || (!now && repair_inequality(solver));
  if (solver->is_repairing ||
      !gnaw_observe_line_search(&solver->line, solver->trial[solver->variable], now))
    return;
  memcpy(solver->best, solver->trial, solver->variable_count * sizeof *solver->best);
  solver->best_observed = *now;
  solver->has_improved = true;
  if (!now->is_equal) return;
  solver->stage = JUST_ABOVE;
  /* Conditions on several fields of one step give coverage only together. */
  uint32_t next = solver->target + 1;
  if (solver->is_cumulative && next < solver->target_count)
    start_target(solver, next, find_in_log(solver, &solver->targets[next]));
}

static void observe_perturbation(struct gnaw_numeric_solver *solver) {
  const struct gnaw_comparison *now = find_in_log(solver, &solver->targets[solver->target]);
  solver->is_repairing = !now && repair_trial(solver, find_violated_equality(solver));
  if (solver->is_repairing) return;
  if (now) {
    memcpy(solver->best, solver->trial, solver->variable_count * sizeof *solver->best);
    solver->best_observed = *now;
  }
  solver->stage = SEARCHING;
  solver->pass = MAX_PASSES - 1;
  solver->variable = 0;
  start_line(solver);
}

void gnaw_observe_numeric_trial(struct gnaw_numeric_solver *solver) {
  switch (solver->stage) {
  case SEARCHING: observe_trial(solver); break;
  case PERTURBING: observe_perturbation(solver); break;
  case JUST_ABOVE: solver->stage = JUST_BELOW; break;
  case JUST_BELOW: start_target(solver, solver->target + 1, nullptr); break;
  default: observe_probe(solver); break;
  }
}

/* When integer steps of each variable skip the solution, changes one so that another's steps reach
 * it. */
static bool perturb_variable(struct gnaw_numeric_solver *solver) {
  const struct gnaw_comparison *observed = &solver->best_observed,
                               *target = &solver->targets[solver->target];
  uint32_t candidates[GNAW_MAX_VARIABLES], count = 0;
  for (uint32_t i = 0; i < solver->variable_count; i++) {
    int64_t difference_step = solver->variables[i].difference_step;
    if (difference_step != 0 && difference_step == (int32_t)difference_step &&
        solver->variables[i].encoding != GNAW_AS_BYTE)
      candidates[count++] = i;
  }
  int64_t difference = gnaw_sign_extend(get_difference(observed), observed->size);
  if (count < 2 || difference != (int32_t)difference ||
      solver->perturbation_count++ == MAX_PERTURBATIONS ||
      (gnaw_was_ever_equal(solver->log, target->site) &&
       gnaw_get_cmp_distance(target->a, target->b, target->size) <= NEAR_DISTANCE))
    return false;
  uint64_t one = gnaw_get_random_below(solver->random, count);
  uint64_t other = (one + 1 + gnaw_get_random_below(solver->random, count - 1)) % count;
  const struct gnaw_variable *perturbed = &solver->variables[candidates[one]];
  int64_t modulus = solver->variables[candidates[other]].difference_step;
  if (difference / modulus / NEAR_DISTANCE != 0) return false;
  /* Later perturbations add whole periods, in case a bound excludes the nearest solution. */
  int64_t periods =
      (solver->perturbation_count % 2 ? 1 : -1) * (int64_t)(solver->perturbation_count / 2);
  long double steps =
      gnaw_count_steps_to_multiple(difference, perturbed->difference_step, modulus) +
      periods * modulus;
  solver->variable = solver->perturbed = candidates[one];
  begin_trial(solver, gnaw_step_value(&perturbed->draw, solver->best[candidates[one]],
                                      steps * (long double)perturbed->value_step));
  solver->stage = PERTURBING;
  return true;
}

/* Advances through variables, passes and targets until a line search has a value to try. */
static void find_trial(struct gnaw_numeric_solver *solver) {
  while (solver->stage == SEARCHING) {
    uint64_t value;
    if (solver->variables[solver->variable].affected_targets >> solver->target & 1 &&
        (solver->perturbation_count == 0 || solver->variable != solver->perturbed) &&
        gnaw_get_line_search_value(&solver->line, &value)) {
      begin_trial(solver, value);
      return;
    }
    if (solver->line.difference_step != 0) {
      solver->variables[solver->variable].value_step = solver->line.value_step;
      solver->variables[solver->variable].difference_step = solver->line.difference_step;
    }
    /* A variable whose trials never reached the target is not tried again. */
    if (solver->perturbation_count == 0 &&
        solver->line.secant_point.value == solver->line.best.value)
      solver->variables[solver->variable].affected_targets &= ~(1U << solver->target);
    if (++solver->variable == solver->variable_count) {
      if (!solver->has_improved || ++solver->pass == MAX_PASSES) {
        if (!perturb_variable(solver)) start_target(solver, solver->target + 1, nullptr);
        continue;
      }
      solver->variable = 0;
      solver->has_improved = false;
    }
    start_line(solver);
  }
}

static uint64_t get_near_value(struct gnaw_numeric_solver *solver, const struct gnaw_draw *draw) {
  long double step = gnaw_get_unit_step(draw, draw->value);
  uint64_t back = gnaw_step_value(draw, draw->value, -step);
  if (back != draw->value && gnaw_one_in(solver->random, 3)) return back;
  return gnaw_step_value(draw, draw->value, step);
}

static uint64_t get_far_value(struct gnaw_numeric_solver *solver, const struct gnaw_draw *draw) {
  long double step = gnaw_get_unit_step(draw, draw->value) * 300;
  if (draw->kind != GNAW_DOUBLE)
    step *= (long double)gnaw_get_random_magnitude(solver->random, (draw->max - draw->min) / 600);
  return gnaw_step_value(draw, draw->value, step);
}

static void plan_trial(struct gnaw_numeric_solver *solver) {
  find_trial(solver);
  if (solver->stage == FINISHED) return;
  const struct gnaw_draw *draw = &solver->variables[solver->variable].draw;
  uint64_t best = solver->best[solver->variable];
  if (solver->stage == NEAR_PROBE) begin_trial(solver, get_near_value(solver, draw));
  if (solver->stage == FAR_PROBE) begin_trial(solver, get_far_value(solver, draw));
  /* The comparison may be an inequality, which a neighboring value satisfies. */
  if (solver->stage >= JUST_ABOVE) {
    uint64_t neighbor = solver->stage == JUST_ABOVE ? best + 1 : best - 1;
    begin_trial(solver, gnaw_is_in_bounds(draw, neighbor) ? neighbor : best);
  }
}

bool gnaw_write_numeric_trial(struct gnaw_numeric_solver *solver, struct gnaw_byte_writer *out) {
  if (!solver->is_repairing) plan_trial(solver);
  if (solver->stage == FINISHED) return false;
  gnaw_write_variables(out, solver->trace, solver->variables, solver->trial,
                       solver->variable_count);
  return true;
}
