/* Classifies the shape of the base: steps, trees and trivial values. */
#ifndef GNAW_SHRINKER_SHAPE_H
#define GNAW_SHRINKER_SHAPE_H

#include "shrinker/state.h"

/* Whether the elements are steps or records, and not single numbers or nested sequences. */
bool gnaw_is_step_sequence(const struct gnaw_shrinker *shrinker,
                           const struct gnaw_sequence *sequence);

/* The step sequence with the most elements, or nullptr. */
const struct gnaw_sequence *gnaw_find_longest_steps(const struct gnaw_shrinker *shrinker);

/* Writes the index of each branch choice, and then the draw count, to `boundaries`. Returns the
 * number of branch choices, or 0 if it exceeds `max_count`. */
uint32_t gnaw_list_branch_choices(const struct gnaw_shrinker *shrinker, uint32_t *boundaries,
                                  uint32_t max_count);

/* The first draw at or after `from` that has the site of `head` and is in its span, or
 * GNAW_NO_INDEX. */
uint32_t gnaw_find_recursion(const struct gnaw_shrinker *shrinker, uint32_t head, uint32_t from);

/* Whether the values are wide integers that are all the simplest, or the simplest few in order.
 * Only their equality then matters, and the expensive passes cannot improve them. */
bool gnaw_has_trivial_values(struct gnaw_shrinker *shrinker);

#endif
