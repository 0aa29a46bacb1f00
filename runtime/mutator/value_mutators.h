/* Mutators that keep the parent's structure and change its values. */
#ifndef GNAW_MUTATOR_VALUE_MUTATORS_H
#define GNAW_MUTATOR_VALUE_MUTATORS_H

#include "mutator/mutation.h"

gnaw_mutator gnaw_replace_values, gnaw_mutate_string_draw, gnaw_shorten_string, gnaw_sort_site,
    gnaw_mutate_raw_bytes;

/* Appends the parent's draws in [first, end). Draw `first` + n gets a new value if it is a number
 * and bit min(n, 63) of `redrawn` is set. */
void gnaw_write_varied_draws(struct gnaw_mutation *mutation, uint32_t first, uint32_t end,
                             uint64_t redrawn);

/* Appends `count` copies of those draws. In each, the integers that `advanced` selects in the same
 * way are one stride further. */
void gnaw_write_progression(struct gnaw_mutation *mutation, uint32_t first, uint32_t end,
                            uint64_t advanced, uint32_t count);

#endif
