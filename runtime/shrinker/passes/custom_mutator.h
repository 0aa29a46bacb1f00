/* A pass that shrinks a file through the harness's own mutator, which maintains its checksums,
 * lengths or compression. */
#ifndef GNAW_SHRINKER_PASSES_CUSTOM_MUTATOR_H
#define GNAW_SHRINKER_PASSES_CUSTOM_MUTATOR_H

#include "shrinker/state.h"

void gnaw_apply_custom_mutator(struct gnaw_shrinker *shrinker);

#endif
