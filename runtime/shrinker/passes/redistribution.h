/* Passes that simplify one value and compensate in another. */
#ifndef GNAW_SHRINKER_PASSES_REDISTRIBUTION_H
#define GNAW_SHRINKER_PASSES_REDISTRIBUTION_H

#include "shrinker/state.h"

void gnaw_redistribute_values(struct gnaw_shrinker *shrinker);
void gnaw_compensate_values(struct gnaw_shrinker *shrinker);
void gnaw_replace_references(struct gnaw_shrinker *shrinker);

#endif
