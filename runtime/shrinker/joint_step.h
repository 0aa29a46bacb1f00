/* Moves several scalars by one amount. */
#ifndef GNAW_SHRINKER_JOINT_STEP_H
#define GNAW_SHRINKER_JOINT_STEP_H

#include "shrinker/state.h"

constexpr size_t GNAW_MAX_JOINT_SCALARS = 256;

/* The first scalar moves toward its simplest value, and the others in the same or the opposite
 * direction. */
struct gnaw_joint_step {
  const struct gnaw_scalar *scalars[GNAW_MAX_JOINT_SCALARS];
  bool is_negated[GNAW_MAX_JOINT_SCALARS];
  size_t count;
  uint64_t max_amount; /* in strides */
  uint64_t stride;
};

enum gnaw_grouping {
  GNAW_GROUP_NONE,
  GNAW_GROUP_EQUAL_IN_CLASS,
  GNAW_GROUP_EQUAL,
  GNAW_GROUP_NEARBY
};

bool gnaw_is_in_group(const struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                      const struct gnaw_scalar *other, enum gnaw_grouping grouping);

/* Sets `joint` to the scalar at index `scalar` and the later ones of its group. Except for
 * GNAW_GROUP_NONE, returns false if there are no later ones or there is an earlier one. */
bool gnaw_init_joint_step(struct gnaw_shrinker *shrinker, struct gnaw_joint_step *joint,
                          size_t scalar, enum gnaw_grouping grouping);
void gnaw_apply_joint_step(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint,
                           uint64_t amount);

/* Searches for the greatest amount, and does not update the base. Returns whether one was accepted.
 */
bool gnaw_minimize_joint_step(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint);

#endif
