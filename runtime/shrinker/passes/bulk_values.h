/* Passes that simplify many values in one candidate. */
#ifndef GNAW_SHRINKER_PASSES_BULK_VALUES_H
#define GNAW_SHRINKER_PASSES_BULK_VALUES_H

#include "shrinker/state.h"

void gnaw_zero_all_integers(struct gnaw_shrinker *shrinker);
void gnaw_zero_values(struct gnaw_shrinker *shrinker);
void gnaw_compress_ranks(struct gnaw_shrinker *shrinker);
void gnaw_negate_values(struct gnaw_shrinker *shrinker);

#endif
