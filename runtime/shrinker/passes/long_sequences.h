/* Passes for sequences with too many elements to edit one at a time. */
#ifndef GNAW_SHRINKER_PASSES_LONG_SEQUENCES_H
#define GNAW_SHRINKER_PASSES_LONG_SEQUENCES_H

#include "shrinker/state.h"

void gnaw_delete_categories(struct gnaw_shrinker *shrinker);
void gnaw_fill_with_maximum(struct gnaw_shrinker *shrinker);

#endif
