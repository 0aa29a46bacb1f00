#include "shrinker/joint_step.h"

#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"

constexpr unsigned MAX_GROUPING_DISTANCE = 1024;
constexpr unsigned MAX_NEARBY_DIFFERENCE = 4;

bool gnaw_is_in_group(const struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                      const struct gnaw_scalar *other, enum gnaw_grouping grouping) {
  if (other->is_branch_choice) return false;
  if (grouping == GNAW_GROUP_EQUAL_IN_CLASS)
    return other->value == scalar->value && other->value_class == scalar->value_class;
  enum gnaw_kind kind = gnaw_get_scalar_draw(shrinker, scalar)->kind;
  enum gnaw_kind other_kind = gnaw_get_scalar_draw(shrinker, other)->kind;
  if (kind <= GNAW_LABEL || other_kind <= GNAW_LABEL) return false;
  if (grouping == GNAW_GROUP_EQUAL) return other->value == scalar->value;
  if (kind > GNAW_DOUBLE || other_kind > GNAW_DOUBLE) return false;
  uint64_t difference = GNAW_MIN(other->value - scalar->value, scalar->value - other->value);
  return other->distance > 0 && other->is_below == scalar->is_below &&
         difference <= GNAW_MAX(MAX_NEARBY_DIFFERENCE, scalar->distance / 8);
}

bool gnaw_init_joint_step(struct gnaw_shrinker *shrinker, struct gnaw_joint_step *joint,
                          size_t scalar, enum gnaw_grouping grouping) {
  const struct gnaw_scalar *scalars = shrinker->scalars.items, *first = &scalars[scalar];
  joint->scalars[0] = first;
  joint->is_negated[0] = false;
  joint->count = joint->stride = 1;
  joint->max_amount = first->distance;
  if (grouping == GNAW_GROUP_NONE) return true;
  size_t end = GNAW_MIN(shrinker->scalars.count, scalar + MAX_GROUPING_DISTANCE);
  for (size_t i = scalar; i > 0 && scalar - i < MAX_GROUPING_DISTANCE; i--)
    if (scalars[i - 1].distance > 0 && gnaw_is_in_group(shrinker, first, &scalars[i - 1], grouping))
      return false;
  for (size_t i = scalar + 1; i < end && joint->count < GNAW_MAX_JOINT_SCALARS; i++) {
    if (!gnaw_is_in_group(shrinker, first, &scalars[i], grouping)) continue;
    joint->is_negated[joint->count] = false;
    joint->scalars[joint->count++] = &scalars[i];
    /* A different simplest value may be a bound that moves too. */
    if (scalars[i].simplest == first->simplest)
      joint->max_amount = GNAW_MIN(joint->max_amount, scalars[i].distance);
  }
  return joint->count > 1;
}

void gnaw_apply_joint_step(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint,
                           uint64_t amount) {
  for (size_t i = 0; i < joint->count; i++) {
    const struct gnaw_scalar *scalar = joint->scalars[i];
    bool increases = joint->scalars[0]->is_below != joint->is_negated[i];
    gnaw_replace_scalar(shrinker, scalar,
                        increases ? scalar->value + amount : scalar->value - amount);
  }
}

static void keep_distance(struct gnaw_shrinker *shrinker, const void *context, uint64_t remaining) {
  const struct gnaw_joint_step *joint = context;
  gnaw_apply_joint_step(shrinker, joint, (joint->max_amount - remaining) * joint->stride);
}

bool gnaw_minimize_joint_step(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  return gnaw_find_minimum(shrinker, keep_distance, joint, joint->max_amount, true) <
         joint->max_amount;
}
