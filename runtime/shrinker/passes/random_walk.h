/* A random walk, with a fixed seed, among failing cases of about the same size. Steps that depend
 * on each other often reach a shorter sequence only through sequences that are not shorter. */
#ifndef GNAW_SHRINKER_PASSES_RANDOM_WALK_H
#define GNAW_SHRINKER_PASSES_RANDOM_WALK_H

#include "shrinker/state.h"

void gnaw_walk_randomly(struct gnaw_shrinker *shrinker);

#endif
