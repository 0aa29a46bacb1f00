#include "shrinker/passes/branches.h"

#include "shrinker/evaluation.h"
#include "shrinker/joint_step.h"
#include "shrinker/realignment.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"
#include "shrinker/site_info.h"

constexpr unsigned MAX_SWITCHED_VALUES = 256;

void gnaw_prune_branches(struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0; i < shrinker->base.draw_count && gnaw_can_continue(shrinker); i++) {
    const struct gnaw_draw *draw = &shrinker->base.draws[i];
    if (!gnaw_is_branch_choice(shrinker, draw) || draw->value == gnaw_get_simplest(draw)) continue;
    gnaw_try_branch(shrinker, i, gnaw_get_simplest(draw));
    gnaw_update_base(shrinker);
  }
}

static bool try_with_zero_arguments(struct gnaw_shrinker *shrinker,
                                    const struct gnaw_scalar *scalar, uint64_t value) {
  uint32_t end = shrinker->structure.span_ends.items[scalar->draw];
  const struct gnaw_scalar *last = shrinker->scalars.items + shrinker->scalars.count;
  gnaw_replace_scalar(shrinker, scalar, value);
  for (const struct gnaw_scalar *next = scalar + 1; next < last && next->draw < end; next++)
    if (!next->is_branch_choice) gnaw_replace_scalar(shrinker, next, next->simplest);
  return gnaw_try_candidate(shrinker);
}

/* A later value is simpler if fewer draws follow it. Outside trees, each is tried once to measure
 * that. */
static bool may_have_fewer_draws(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                                 uint64_t value) {
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  uint64_t key = gnaw_make_site_key(GNAW_SITE_BRANCH_SIZE, draw->site, value);
  uint64_t known_size = gnaw_get_map_value(&shrinker->site_info, key);
  uint64_t branch_size = shrinker->structure.span_ends.items[scalar->draw] - scalar->draw;
  if (branch_size == 1 || known_size >= branch_size) return false;
  if (!known_size && !scalar->is_branch_choice &&
      gnaw_find_recursion(shrinker, scalar->draw, scalar->draw + 1) == GNAW_NO_INDEX)
    gnaw_set_map_value(&shrinker->site_info, key, branch_size);
  return true;
}

static bool switch_branch(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar) {
  uint64_t value = scalar->simplest;
  bool is_simpler = true;
  unsigned remaining = MAX_SWITCHED_VALUES;
  do {
    is_simpler &= value != scalar->value;
    if (value != scalar->value && (is_simpler || may_have_fewer_draws(shrinker, scalar, value)) &&
        gnaw_try_branch(shrinker, scalar->draw, value))
      return true;
    if ((is_simpler || value == scalar->value) && try_with_zero_arguments(shrinker, scalar, value))
      return true;
  } while (--remaining > 0 && gnaw_advance_scalar_value(shrinker, scalar, &value));
  return false;
}

void gnaw_switch_branches(struct gnaw_shrinker *shrinker) {
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (!scalar->is_length && gnaw_is_tag_candidate(gnaw_get_scalar_draw(shrinker, scalar)) &&
        gnaw_is_sampled(shrinker, &visit_counts, scalar, GNAW_LARGE_SAMPLE) &&
        switch_branch(shrinker, scalar)) {
      gnaw_restart_sample(shrinker, &visit_counts, scalar);
      gnaw_update_base(shrinker);
    }
  }
  gnaw_free_hash_map(&visit_counts);
}

/* Adds the later scalars whose bound moved with the first one's value in the last candidate. */
static void add_dependents(const struct gnaw_shrinker *shrinker, struct gnaw_joint_step *joint,
                           bool follows_max) {
  const struct gnaw_trace *last_trace = shrinker->last_trace;
  const struct gnaw_scalar *first = joint->scalars[0];
  const struct gnaw_scalar *last = shrinker->scalars.items + shrinker->scalars.count;
  uint64_t step = gnaw_move_toward_simplest(first, 1) - first->value;
  for (const struct gnaw_scalar *scalar = first + 1;
       scalar < last && scalar->draw < last_trace->draw_count &&
       joint->count < GNAW_MAX_JOINT_SCALARS;
       scalar++) {
    const struct gnaw_draw *old = gnaw_get_scalar_draw(shrinker, scalar),
                           *current = &last_trace->draws[scalar->draw];
    if (old->site != current->site) break;
    uint64_t moved = follows_max ? current->max - old->max : current->min - old->min;
    if (!gnaw_is_integer(old) || (moved != step && moved != -step)) continue;
    joint->is_negated[joint->count] = moved != step;
    joint->scalars[joint->count++] = scalar;
  }
}

/* An integer that is drawn once, and whose decrement shortened the last candidate, is a size. */
static void learn_size(struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw) {
  const struct gnaw_trace *base = &shrinker->base;
  if (shrinker->last_result != GNAW_ORACLE_PASSED ||
      shrinker->last_trace->choices_size >= base->choices_size)
    return;
  for (const struct gnaw_draw *other = base->draws; other < base->draws + base->draw_count; other++)
    if (other != draw && other->site == draw->site) return;
  gnaw_set_site_flag(shrinker, GNAW_SITE_IS_SIZE, draw);
}

static bool minimize_with_bounds(struct gnaw_shrinker *shrinker, size_t index) {
  const struct gnaw_scalar *scalar = &shrinker->scalars.items[index];
  struct gnaw_joint_step joint;
  for (int follows_max = 0; follows_max < 2; follows_max++) {
    gnaw_init_joint_step(shrinker, &joint, index, GNAW_GROUP_NONE);
    gnaw_replace_scalar(shrinker, scalar, gnaw_move_toward_simplest(scalar, 1));
    if (gnaw_try_candidate(shrinker)) return true;
    if (!gnaw_has_reached_draw(shrinker, scalar->draw)) return false;
    learn_size(shrinker, gnaw_get_scalar_draw(shrinker, scalar));
    add_dependents(shrinker, &joint, follows_max);
    if (joint.count > 1 && gnaw_minimize_joint_step(shrinker, &joint)) return true;
  }
  return false;
}

void gnaw_minimize_with_dependents(struct gnaw_shrinker *shrinker) {
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker);) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (scalar->distance > 0 && !scalar->is_length &&
        gnaw_is_integer(gnaw_get_scalar_draw(shrinker, scalar)) &&
        gnaw_is_sampled(shrinker, &visit_counts, scalar, GNAW_LARGE_SAMPLE) &&
        !gnaw_try_branch(shrinker, scalar->draw, scalar->simplest) &&
        !gnaw_try_branch(shrinker, scalar->draw, gnaw_move_toward_simplest(scalar, 1)))
      minimize_with_bounds(shrinker, i);
    if (!gnaw_update_base(shrinker)) i++;
  }
  gnaw_free_hash_map(&visit_counts);
}
