#include "shrinker/passes/random_walk.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/realignment.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"
#include "shrinker/site_info.h"

constexpr unsigned MAX_WALK_ELEMENTS = 128;
constexpr unsigned CANDIDATES_PER_PAIR = 40;
constexpr unsigned MAX_WALK_CANDIDATES = 4000;
constexpr unsigned MAX_WALK_FAILURES = 160; /* for each walk, since a failure may cost a process */
constexpr unsigned MAX_SLOW_WALK_FAILURES = 16;
constexpr unsigned MIN_TREE_CHOICES =
    4; /* with values other than the simplest; other passes cover smaller trees */
constexpr unsigned MAX_TREE_CHOICES = 256;
constexpr unsigned WALK_BUDGET = 24000;

static uint32_t get_random_index(struct gnaw_shrinker *shrinker, size_t count) {
  return (uint32_t)gnaw_get_random_below(&shrinker->random, count);
}

static uint64_t choose_random_value(struct gnaw_shrinker *shrinker,
                                    const struct gnaw_scalar *scalar) {
  const struct gnaw_scalar *scalars = shrinker->scalars.items;
  uint64_t size = scalar->max - scalar->min + 1;
  if (size != 0 && size <= 4)
    return gnaw_add_wrapping(scalar, 1 + get_random_index(shrinker, size - 1), false);
  const struct gnaw_scalar *donor = scalar;
  for (int i = 0; i < 8 && donor->value == scalar->value; i++) {
    const struct gnaw_scalar *other = &scalars[get_random_index(shrinker, shrinker->scalars.count)];
    if (other->value_class == scalar->value_class) donor = other;
  }
  uint64_t value = donor->value;
  switch (get_random_index(shrinker, 6)) {
  case 0: value = gnaw_move_toward_simplest(scalar, 1); break;
  case 1: value = scalar->simplest + get_random_index(shrinker, 8); break;
  case 2: value += get_random_index(shrinker, 2) ? 1 : UINT64_MAX; break;
  case 3: value = scalar->simplest; break;
  default: break;
  }
  return gnaw_is_in_scalar_bounds(scalar, value) && value != scalar->value
             ? value
             : gnaw_add_wrapping(scalar, 1, get_random_index(shrinker, 2));
}

/* Changes `scalar`. The equal scalars may change with it or swap values with it, or the scalars
 * from the new value up may be incremented. */
static void edit_random_value(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar) {
  uint64_t value = choose_random_value(shrinker, scalar);
  uint32_t mode = get_random_index(shrinker, 6);
  gnaw_replace_scalar(shrinker, scalar, value);
  if (mode < 2 || gnaw_get_scalar_draw(shrinker, scalar)->kind <= GNAW_LABEL) return;
  for (size_t i = 0; i < shrinker->scalars.count; i++) {
    const struct gnaw_scalar *other = &shrinker->scalars.items[i];
    if (other->value_class != scalar->value_class || other->is_branch_choice) continue;
    if (other->value == scalar->value && mode < 5)
      gnaw_replace_scalar(shrinker, other, value);
    else if (mode >= 4 && other->value - scalar->min >= value - scalar->min &&
             other->value != other->max)
      gnaw_replace_scalar(shrinker, other, other->value + 1);
    else if (other->value == value && mode == 3)
      gnaw_replace_scalar(shrinker, other, scalar->value);
  }
}

static void edit_at_random(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence) {
  uint32_t from = get_random_index(shrinker, sequence->count),
           to = get_random_index(shrinker, sequence->count + 1);
  struct gnaw_slice element =
      gnaw_get_element_choices(&shrinker->structure, sequence, from, from + 1);
  uint32_t mode = get_random_index(shrinker, 8);
  if (mode < 5) {
    const struct gnaw_scalar *scalar =
        &shrinker->scalars.items[get_random_index(shrinker, shrinker->scalars.count)];
    if (!scalar->is_branch_choice) edit_random_value(shrinker, scalar);
    return;
  }
  gnaw_replace_elements(shrinker, sequence, to, to, element);
  if (mode == 7) from = get_random_index(shrinker, sequence->count);
  gnaw_replace_elements(shrinker, sequence, from, from + 1, (struct gnaw_slice){});
}

static void take_random_step(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                             bool may_grow) {
  const struct gnaw_scalar *scalar =
      &shrinker->scalars.items[get_random_index(shrinker, shrinker->scalars.count)];
  uint32_t mode = get_random_index(shrinker, 8), from = get_random_index(shrinker, sequence->count);
  if (scalar->is_branch_choice && mode < 4) {
    gnaw_try_branch(shrinker, scalar->draw, choose_random_value(shrinker, scalar));
    return;
  }
  if (mode == 4 && may_grow) {
    uint32_t to = get_random_index(shrinker, sequence->count);
    gnaw_replace_elements(shrinker, sequence, to, to,
                          gnaw_get_element_choices(&shrinker->structure, sequence, from, from + 1));
    gnaw_adjust_length(shrinker, sequence, 1);
  }
  for (uint32_t count = mode > 4 ? 1 + (mode == 7) : 0; count > 0; count--) {
    gnaw_delete_range(shrinker, sequence, from, from + 1);
    from = (from + 1 + get_random_index(shrinker, sequence->count - 1)) % sequence->count;
  }
  for (uint32_t count = mode == 5 ? 0 : 1 + (get_random_index(shrinker, 3) == 0); count > 0;
       count--)
    edit_at_random(shrinker, sequence);
  gnaw_try_candidate(shrinker);
}

static void reshape_at_random(struct gnaw_shrinker *shrinker) {
  uint32_t boundaries[MAX_TREE_CHOICES + 1],
      count = gnaw_list_branch_choices(shrinker, boundaries, MAX_TREE_CHOICES);
  if (count < 2) return;
  const struct gnaw_structure *structure = &shrinker->structure;
  uint32_t mode = get_random_index(shrinker, 8), a = get_random_index(shrinker, count - 1);
  uint32_t b = a + 1 + get_random_index(shrinker, count - 1 - a);
  if (mode < 2) {
    gnaw_try_branch(shrinker, boundaries[a],
                    gnaw_get_simplest(&shrinker->base.draws[boundaries[a]]));
    return;
  }
  const struct gnaw_scalar *scalar =
      &shrinker->scalars.items[get_random_index(shrinker, shrinker->scalars.count)];
  if (mode == 2) {
    gnaw_replace_draws(shrinker, boundaries[a], boundaries[b], (struct gnaw_slice){});
  } else if (mode == 3 && !scalar->is_branch_choice) {
    edit_random_value(shrinker, scalar);
  } else if (mode < 6 && structure->spans.count > 1) {
    const struct gnaw_structure_span *first =
        &structure->spans.items[get_random_index(shrinker, structure->spans.count)];
    if (first->next == structure->spans.count) return;
    const struct gnaw_structure_span *other =
        &structure->spans
             .items[first->next + get_random_index(shrinker, structure->spans.count - first->next)];
    gnaw_swap_draws(shrinker,
                    (struct gnaw_range_pair){first->first, first->end, other->first, other->end});
  } else {
    uint32_t end = boundaries[b + 1 + get_random_index(shrinker, count - b)];
    gnaw_swap_draws(shrinker,
                    (struct gnaw_range_pair){boundaries[a], boundaries[b], boundaries[b], end});
  }
  gnaw_try_candidate(shrinker);
}

/* The number of inner nodes if the case is a tree, and otherwise 0. */
static uint32_t measure_tree(struct gnaw_shrinker *shrinker) {
  uint32_t choices = 0, branches = 0;
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    bool is_branch_choice = gnaw_is_branch_choice(shrinker, gnaw_get_scalar_draw(shrinker, scalar));
    choices += is_branch_choice && scalar->distance > 0;
    branches += is_branch_choice;
  }
  /* A list of n elements has n choices to continue and one to stop. */
  return choices >= MIN_TREE_CHOICES && branches > choices + 2 ? choices : 0;
}

void gnaw_walk_randomly(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence = gnaw_find_longest_steps(shrinker);
  uint32_t steps = sequence ? sequence->count : 0, tree = measure_tree(shrinker),
           size = GNAW_MAX(steps, tree);
  if (size == 0 || size > MAX_WALK_ELEMENTS || shrinker->walk_executions > WALK_BUDGET ||
      shrinker->enumerated_round == shrinker->round ||
      (tree == 0 && gnaw_has_trivial_values(shrinker)))
    return;
  /* Equal steps have only one order. */
  if (tree == 0 &&
      gnaw_are_slices_equal(gnaw_get_element_choices(&shrinker->structure, sequence, 0, steps - 1),
                            gnaw_get_element_choices(&shrinker->structure, sequence, 1, steps)))
    size = 2;
  uint64_t executions = shrinker->execution_count;
  uint64_t max_failure_count =
      shrinker->failure_count +
      (shrinker->oracle->failures_are_slow ? MAX_SLOW_WALK_FAILURES : MAX_WALK_FAILURES);
  bool is_list = sequence && sequence->kind == GNAW_SEQUENCE_FLAGGED_LOOP &&
                 shrinker->base.draws[sequence->first].kind == GNAW_CONTINUE;
  struct gnaw_trace *best = shrinker->best, position = {};
  gnaw_copy_trace(&position, best);
  shrinker->latest = &position;
  shrinker->accepts_plateau_moves = true;
  for (uint32_t remaining = GNAW_MIN(size * size * CANDIDATES_PER_PAIR, MAX_WALK_CANDIDATES);
       remaining > 0 && gnaw_count_scalars(shrinker) > 0 &&
       shrinker->failure_count < max_failure_count && gnaw_compare_traces(&position, best) >= 0;
       remaining--) {
    sequence = gnaw_find_longest_steps(shrinker);
    if (sequence && (is_list || tree == 0 || remaining % 2))
      take_random_step(shrinker, sequence,
                       sequence->count <= steps && sequence->count < sequence->max);
    else
      reshape_at_random(shrinker);
    gnaw_update_base(shrinker);
  }
  shrinker->accepts_plateau_moves = false;
  shrinker->latest = best;
  if (gnaw_compare_traces(&position, best) < 0) gnaw_set_latest(shrinker, &position);
  shrinker->has_improvement = true;
  shrinker->walk_executions += shrinker->execution_count - executions;
  gnaw_free_trace(&position);
}
