/* Passes that replace a subtree with one of its descendants. */
#ifndef GNAW_SHRINKER_PASSES_SUBTREES_H
#define GNAW_SHRINKER_PASSES_SUBTREES_H

#include "shrinker/state.h"

void gnaw_pass_to_child(struct gnaw_shrinker *shrinker);
void gnaw_pass_to_descendant(struct gnaw_shrinker *shrinker);

#endif
