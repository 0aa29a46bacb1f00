/* A pass that merges several elements into one. */
#ifndef GNAW_SHRINKER_PASSES_MERGING_H
#define GNAW_SHRINKER_PASSES_MERGING_H

#include "shrinker/state.h"

void gnaw_merge_elements(struct gnaw_shrinker *shrinker);

#endif
