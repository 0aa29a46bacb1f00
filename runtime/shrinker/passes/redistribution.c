#include "shrinker/passes/redistribution.h"

#include "shrinker/evaluation.h"
#include "shrinker/joint_step.h"
#include "shrinker/result_cache.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"
#include "shrinker/site_info.h"

typedef bool pair_edit_function(struct gnaw_shrinker *shrinker, size_t first,
                                const struct gnaw_scalar *other);

constexpr unsigned MAX_REFERENCE_SCALARS = 32;
constexpr unsigned NEARBY_PAIR_COUNT = 2;
constexpr unsigned MAX_EQUAL_PAIRS = 12;
constexpr unsigned COMPENSATION_BUDGET = 3000;

static bool is_label(const struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar) {
  return gnaw_get_scalar_draw(shrinker, scalar)->kind <= GNAW_LABEL;
}

/* Samples the pairs that have the same sites and values. */
static bool is_pair_sampled(struct gnaw_shrinker *shrinker, struct gnaw_hash_map *visit_counts,
                            const struct gnaw_scalar *scalar, const struct gnaw_scalar *other) {
  uint64_t key =
      gnaw_hash_pair(gnaw_make_sample_key(shrinker, scalar), gnaw_make_sample_key(shrinker, other));
  uint64_t count = gnaw_get_map_value(visit_counts, key);
  gnaw_set_map_value(visit_counts, key, count + 1);
  return count < MAX_EQUAL_PAIRS;
}

/* Pairs each scalar with the next few, and then with the next few that are not at their simplest.
 */
static void try_pairs(struct gnaw_shrinker *shrinker, pair_edit_function *try_edit,
                      size_t max_count, bool includes_labels) {
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    size_t max_distance = GNAW_MIN(max_count, gnaw_get_pair_limit(shrinker->scalars.count)),
           distant_count = NEARBY_PAIR_COUNT;
    for (size_t k = i + 1; k < gnaw_count_scalars(shrinker) && max_distance + distant_count > 0;
         k++) {
      const struct gnaw_scalar *scalar = &shrinker->scalars.items[i],
                               *other = &shrinker->scalars.items[k];
      if (scalar->distance == 0 || scalar->is_branch_choice) break;
      if (other->is_branch_choice || (!includes_labels && is_label(shrinker, other)) ||
          (max_distance == 0 && other->distance == 0))
        continue;
      if (is_pair_sampled(shrinker, &visit_counts, scalar, other) && try_edit(shrinker, i, other)) {
        gnaw_update_base(shrinker);
        gnaw_clear_hash_map(&visit_counts);
        continue;
      }
      max_distance -= max_distance > 0;
      distant_count -= distant_count > 0 && other->distance > 0;
    }
  }
  gnaw_free_hash_map(&visit_counts);
}

/* Preserves the sum with `is_negated`, and otherwise the difference. */
static bool move_pair(struct gnaw_shrinker *shrinker, size_t first, const struct gnaw_scalar *other,
                      bool is_negated) {
  struct gnaw_joint_step joint;
  gnaw_init_joint_step(shrinker, &joint, first, GNAW_GROUP_NONE);
  const struct gnaw_scalar *scalar = joint.scalars[0];
  bool increases = scalar->is_below != is_negated;
  uint64_t capacity = increases ? other->max - other->value : other->value - other->min;
  if (capacity < scalar->distance && is_negated && other->value_class == scalar->value_class) {
    gnaw_replace_scalar(shrinker, scalar, scalar->simplest);
    gnaw_replace_scalar(shrinker, other, gnaw_add_wrapping(other, scalar->distance, !increases));
    if (gnaw_try_candidate(shrinker)) return true;
  }
  joint.scalars[joint.count] = other;
  joint.is_negated[joint.count++] = is_negated;
  joint.max_amount = GNAW_MIN(joint.max_amount, capacity);
  if (joint.max_amount == 0) return false;
  gnaw_apply_joint_step(shrinker, &joint, joint.max_amount);
  if (gnaw_try_candidate(shrinker)) return true;
  gnaw_apply_joint_step(shrinker, &joint, 1);
  return gnaw_try_candidate(shrinker) && gnaw_minimize_joint_step(shrinker, &joint);
}

static bool redistribute_pair(struct gnaw_shrinker *shrinker, size_t first,
                              const struct gnaw_scalar *other) {
  if (is_label(shrinker, &shrinker->scalars.items[first])) return false;
  if (!move_pair(shrinker, first, other, true) && !move_pair(shrinker, first, other, false))
    return false;
  gnaw_set_site_flag(shrinker, GNAW_SITE_IS_COUPLED,
                     gnaw_get_scalar_draw(shrinker, &shrinker->scalars.items[first]));
  gnaw_set_site_flag(shrinker, GNAW_SITE_IS_COUPLED, gnaw_get_scalar_draw(shrinker, other));
  return true;
}

void gnaw_redistribute_values(struct gnaw_shrinker *shrinker) {
  if (!gnaw_has_trivial_values(shrinker)) {
    try_pairs(shrinker, redistribute_pair, SIZE_MAX, false);
    return;
  }
  const struct gnaw_scalar *scalars = shrinker->scalars.items;
  for (size_t i = 0, last = shrinker->scalars.count - 1; i < last; i++)
    if (scalars[i].distance > 0 && !scalars[i].is_regular &&
        scalars[i].value_class == scalars[last].value_class &&
        move_pair(shrinker, i, &scalars[last], true))
      return;
}

/* For products and for the digits of one number, `other` must increase by much more. */
static bool rescale_pair(struct gnaw_shrinker *shrinker, size_t first,
                         const struct gnaw_scalar *other) {
  const struct gnaw_scalar *scalar = &shrinker->scalars.items[first];
  if (scalar->simplest == 0 && scalar->distance <= 2 && other->max - other->min > UINT32_MAX)
    return false;
  uint64_t capacity = other->is_below ? other->value - other->min : other->max - other->value;
  uint64_t growth = GNAW_MIN(capacity, UINT32_MAX);
  if (scalar->distance < UINT32_MAX && other->distance < UINT32_MAX)
    growth = GNAW_MIN(capacity, GNAW_MAX(256, (scalar->distance + 1) * (other->distance + 1)));
  if (growth == 0) return false;
  gnaw_replace_scalar(shrinker, scalar, gnaw_move_toward_simplest(scalar, 1));
  gnaw_replace_scalar(shrinker, other, gnaw_move_toward_simplest(other, -growth));
  if (gnaw_try_candidate(shrinker)) return true;
  if (other->value_class != scalar->value_class || scalar->distance <= 2 || scalar->simplest != 0 ||
      !gnaw_is_in_scalar_bounds(other, other->value ^ scalar->value))
    return false;
  gnaw_replace_scalar(shrinker, scalar, 0);
  gnaw_replace_scalar(shrinker, other, other->value ^ scalar->value);
  return gnaw_try_candidate(shrinker);
}

/* Moves `other` by increasing offsets in both directions, while `scalar` decreases by `amount`. */
static bool find_offset(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                        uint64_t amount, const struct gnaw_scalar *other) {
  for (uint64_t offset = 1; offset <= GNAW_MIN(other->max - other->min, UINT32_MAX);
       offset += (offset + 2) / 3) {
    for (int is_away = 1; is_away >= 0; is_away--) {
      uint64_t value = gnaw_move_toward_simplest(other, is_away ? -offset : offset);
      if (!gnaw_is_in_scalar_bounds(other, value) || (!is_away && offset > other->distance))
        continue;
      gnaw_replace_scalar(shrinker, scalar, gnaw_move_toward_simplest(scalar, amount));
      gnaw_replace_scalar(shrinker, other, value);
      if (gnaw_try_candidate(shrinker)) return true;
    }
  }
  return false;
}

/* Values in different units, such as a duration and a start, compensate at an unknown rate. */
static bool compensate_pair(struct gnaw_shrinker *shrinker, size_t first,
                            const struct gnaw_scalar *other) {
  const struct gnaw_scalar *scalar = &shrinker->scalars.items[first];
  if (other->value_class == scalar->value_class || other->distance == 0 ||
      shrinker->compensation_executions > COMPENSATION_BUDGET)
    return false;
  uint64_t executions = shrinker->execution_count;
  bool is_accepted = find_offset(shrinker, scalar, scalar->distance, other) ||
                     find_offset(shrinker, scalar, (scalar->distance + 1) / 2, other) ||
                     find_offset(shrinker, scalar, 1, other);
  shrinker->compensation_executions += shrinker->execution_count - executions;
  return is_accepted;
}

void gnaw_compensate_values(struct gnaw_shrinker *shrinker) {
  if (gnaw_has_trivial_values(shrinker)) return;
  uint64_t round = shrinker->round;
  try_pairs(shrinker, rescale_pair, NEARBY_PAIR_COUNT, true);
  if (shrinker->round == round) try_pairs(shrinker, compensate_pair, NEARBY_PAIR_COUNT, false);
}

/* Sets `first`, and the later scalars of its name and value, to `value`. */
static void replace_later_equals(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *first,
                                 uint64_t value) {
  uint32_t name = gnaw_get_scalar_draw(shrinker, first)->site->name_hash;
  for (const struct gnaw_scalar *scalar = first;
       scalar < shrinker->scalars.items + shrinker->scalars.count; scalar++)
    if (scalar->value == first->value &&
        gnaw_get_scalar_draw(shrinker, scalar)->site->name_hash == name)
      gnaw_replace_scalar(shrinker, scalar, value);
}

static bool replace_reference(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                              uint64_t value) {
  replace_later_equals(shrinker, scalar, value);
  if (gnaw_commit_candidate(shrinker)) return true;
  for (const struct gnaw_scalar *other = scalar + 1;
       other < shrinker->scalars.items + shrinker->scalars.count; other++) {
    for (uint64_t step = 1; !other->is_branch_choice && step != UINT64_MAX - 2; step -= 2) {
      if (!gnaw_is_in_scalar_bounds(other, other->value + step)) continue;
      replace_later_equals(shrinker, scalar, value);
      replace_later_equals(shrinker, other, other->value + step);
      if (gnaw_commit_candidate(shrinker)) return true;
    }
  }
  return false;
}

void gnaw_replace_references(struct gnaw_shrinker *shrinker) {
  if (!gnaw_find_longest_steps(shrinker) || gnaw_count_scalars(shrinker) > MAX_REFERENCE_SCALARS)
    return;
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (scalar->distance > 0 && !scalar->is_branch_choice &&
        replace_reference(shrinker, scalar, gnaw_move_toward_simplest(scalar, 1)))
      return;
  }
}
