/* Passes that change a value on which later draws depend. */
#ifndef GNAW_SHRINKER_PASSES_BRANCHES_H
#define GNAW_SHRINKER_PASSES_BRANCHES_H

#include "shrinker/state.h"

void gnaw_prune_branches(struct gnaw_shrinker *shrinker);
void gnaw_switch_branches(struct gnaw_shrinker *shrinker);
void gnaw_minimize_with_dependents(struct gnaw_shrinker *shrinker);

#endif
