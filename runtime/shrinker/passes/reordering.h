/* Passes that move simpler values to the front. */
#ifndef GNAW_SHRINKER_PASSES_REORDERING_H
#define GNAW_SHRINKER_PASSES_REORDERING_H

#include "shrinker/state.h"

void gnaw_sort_elements(struct gnaw_shrinker *shrinker);
void gnaw_swap_ranges(struct gnaw_shrinker *shrinker);

#endif
