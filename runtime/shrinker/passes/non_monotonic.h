/* A pass for values whose failing set is not one interval, as with remainders and bit masks. */
#ifndef GNAW_SHRINKER_PASSES_NON_MONOTONIC_H
#define GNAW_SHRINKER_PASSES_NON_MONOTONIC_H

#include "shrinker/state.h"

void gnaw_search_non_monotonic(struct gnaw_shrinker *shrinker);

#endif
