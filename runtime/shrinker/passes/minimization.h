/* Passes that move values toward their simplest, alone or jointly. */
#ifndef GNAW_SHRINKER_PASSES_MINIMIZATION_H
#define GNAW_SHRINKER_PASSES_MINIMIZATION_H

#include "shrinker/state.h"

void gnaw_minimize_values(struct gnaw_shrinker *shrinker);
void gnaw_minimize_jointly(struct gnaw_shrinker *shrinker);
void gnaw_extrapolate_change(struct gnaw_shrinker *shrinker);

#endif
