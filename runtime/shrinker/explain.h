/* Sets GNAW_FREE_VALUE on the draws of `best` for which every combination of values fails as the
 * same bug, and GNAW_SAMPLED_VALUE on those for which a sample of values does. */
#ifndef GNAW_SHRINKER_EXPLAIN_H
#define GNAW_SHRINKER_EXPLAIN_H

#include "shrinker/state.h"

void gnaw_mark_free_values(struct gnaw_shrinker *shrinker);

#endif
