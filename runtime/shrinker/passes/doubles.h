/* Passes for the doubles that are not scalars: fractions, very large and non-finite values. */
#ifndef GNAW_SHRINKER_PASSES_DOUBLES_H
#define GNAW_SHRINKER_PASSES_DOUBLES_H

#include "shrinker/state.h"

void gnaw_redistribute_doubles(struct gnaw_shrinker *shrinker);
void gnaw_round_fractions(struct gnaw_shrinker *shrinker);
void gnaw_simplify_doubles(struct gnaw_shrinker *shrinker);

#endif
