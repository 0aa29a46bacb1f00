/* A pass that rewrites all values of a site as the simplest that have the same total, or the same
 * number of distinct values. It takes O(log n) executions for n values. */
#ifndef GNAW_SHRINKER_PASSES_CANONICAL_VALUES_H
#define GNAW_SHRINKER_PASSES_CANONICAL_VALUES_H

#include "shrinker/state.h"

void gnaw_canonicalize_values(struct gnaw_shrinker *shrinker);

#endif
