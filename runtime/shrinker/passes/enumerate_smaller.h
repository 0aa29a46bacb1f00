/* A pass that enumerates the cases that are simpler than the base. Often no edit leads from one
 * failing tree, matrix or solution of an equation to a smaller one, but small cases are few. */
#ifndef GNAW_SHRINKER_PASSES_ENUMERATE_SMALLER_H
#define GNAW_SHRINKER_PASSES_ENUMERATE_SMALLER_H

#include "shrinker/state.h"

void gnaw_enumerate_smaller(struct gnaw_shrinker *shrinker);

#endif
