#include "shrinker/passes/minimization.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/joint_step.h"
#include "shrinker/scalars.h"

/* Tries the opposite sign, with the greatest magnitude that is simpler. */
static bool flip_sign(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  const struct gnaw_scalar *first = joint->scalars[0];
  if (first->simplest != 0 || (first->is_below ? first->max : first->min) == 0) return false;
  uint64_t capacity = first->is_below ? first->max : -first->min;
  uint64_t size = GNAW_MIN(first->distance - !first->is_below, capacity);
  if (size == 0) return false;
  for (size_t i = 0; i < joint->count; i++)
    gnaw_replace_scalar(shrinker, joint->scalars[i], first->is_below ? size : -size);
  return gnaw_try_candidate(shrinker);
}

static void minimize_groups(struct gnaw_shrinker *shrinker, enum gnaw_grouping grouping) {
  struct gnaw_joint_step joint;
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (scalar->distance == 0 || scalar->is_length ||
        (grouping != GNAW_GROUP_NONE && scalar->is_branch_choice))
      continue;
    if (!gnaw_is_sampled(shrinker, &visit_counts, scalar, GNAW_LARGE_SAMPLE) ||
        !gnaw_init_joint_step(shrinker, &joint, i, grouping))
      continue;
    uint32_t offset = scalar->offset;
    if (!gnaw_minimize_joint_step(shrinker, &joint) && grouping != GNAW_GROUP_NEARBY)
      flip_sign(shrinker, &joint);
    if (shrinker->has_improvement) gnaw_restart_sample(shrinker, &visit_counts, scalar);
    /* A character of a long string is no longer listed once it is the simplest. */
    if (gnaw_update_base(shrinker)) i = gnaw_find_scalar(shrinker, offset + 1) - 1;
  }
  gnaw_free_hash_map(&visit_counts);
}

void gnaw_minimize_values(struct gnaw_shrinker *shrinker) {
  minimize_groups(shrinker, GNAW_GROUP_NONE);
}

static void move_equal_scalars(struct gnaw_shrinker *shrinker, const void *context,
                               uint64_t remaining) {
  const struct gnaw_scalar *model = context, *scalars = shrinker->scalars.items;
  for (const struct gnaw_scalar *scalar = scalars; scalar < scalars + shrinker->scalars.count;
       scalar++)
    if (gnaw_is_in_group(shrinker, model, scalar, GNAW_GROUP_EQUAL_IN_CLASS))
      gnaw_replace_scalar(shrinker, scalar,
                          gnaw_move_toward_simplest(model, model->distance - remaining));
}

/* For more equal scalars than a joint step holds. If they are the majority, the middle scalar is
 * one. */
static void minimize_majority(struct gnaw_shrinker *shrinker) {
  if (gnaw_count_scalars(shrinker) <= GNAW_MAX_JOINT_SCALARS) return;
  const struct gnaw_scalar *model = &shrinker->scalars.items[shrinker->scalars.count / 2];
  gnaw_find_minimum(shrinker, move_equal_scalars, model, model->distance, true);
  gnaw_update_base(shrinker);
}

void gnaw_minimize_jointly(struct gnaw_shrinker *shrinker) {
  minimize_majority(shrinker);
  minimize_groups(shrinker, GNAW_GROUP_NEARBY);
  minimize_groups(shrinker, GNAW_GROUP_EQUAL_IN_CLASS);
  minimize_groups(shrinker, GNAW_GROUP_EQUAL);
}

/* Repeats the change of each integer since `previous_base`. */
static void repeat_change(struct gnaw_shrinker *shrinker, const void *context, uint64_t remaining) {
  const struct gnaw_draw *old = shrinker->previous_base.draws, *current = shrinker->base.draws;
  uint64_t repetitions = *(const uint64_t *)context - remaining;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (gnaw_is_integer(&current[i]) && current[i].value != old[i].value)
      gnaw_replace_number(shrinker, i,
                          current[i].value + repetitions * (current[i].value - old[i].value));
}

/* How many times the change from `earlier` to `base` can be repeated; 0 unless at least two
 * integers changed. */
static uint64_t count_repetitions(const struct gnaw_trace *earlier, const struct gnaw_trace *base) {
  uint64_t repetitions = UINT64_MAX, changed_count = 0;
  if (earlier->draw_count != base->draw_count) return 0;
  for (uint32_t i = 0; i < base->draw_count; i++) {
    const struct gnaw_draw *old = &earlier->draws[i], *current = &base->draws[i];
    if (old->site != current->site) return 0;
    if (!gnaw_is_integer(current) || current->value == old->value) continue;
    uint64_t position = current->value - current->min,
             target = gnaw_get_simplest(current) - current->min;
    bool increases = (int64_t)(current->value - old->value) > 0;
    if (changed_count++ > 0 || increases != (target > position))
      target = increases ? current->max - current->min : 0;
    repetitions =
        GNAW_MIN(repetitions, increases ? (target - position) / (current->value - old->value)
                                        : (position - target) / (old->value - current->value));
    if (changed_count == 1 && current->value == gnaw_get_simplest(current)) return 0;
  }
  return changed_count > 1 ? repetitions : 0;
}

void gnaw_extrapolate_change(struct gnaw_shrinker *shrinker) {
  uint64_t repetitions = count_repetitions(&shrinker->previous_base, &shrinker->base);
  if (repetitions > 0) gnaw_find_minimum(shrinker, repeat_change, &repetitions, repetitions, true);
  gnaw_update_base(shrinker);
  gnaw_copy_trace(&shrinker->previous_base, &shrinker->base);
}
