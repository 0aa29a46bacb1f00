/* Changes a value on which later draws depend, and realigns those draws. */
#ifndef GNAW_SHRINKER_REALIGNMENT_H
#define GNAW_SHRINKER_REALIGNMENT_H

#include "shrinker/state.h"

/* Tries `value` for `draw`. If that changes the later draws, also tries to keep their old values.
 */
bool gnaw_try_branch(struct gnaw_shrinker *shrinker, uint32_t draw, uint64_t value);

/* Whether `last_trace` has draw `changed` at the same site and in the same span as the base. */
bool gnaw_has_reached_draw(const struct gnaw_shrinker *shrinker, uint32_t changed);

#endif
