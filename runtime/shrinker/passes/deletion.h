/* Passes that delete elements of sequences and characters of strings. */
#ifndef GNAW_SHRINKER_PASSES_DELETION_H
#define GNAW_SHRINKER_PASSES_DELETION_H

#include "shrinker/state.h"

void gnaw_trim_sequences(struct gnaw_shrinker *shrinker);
void gnaw_delete_elements(struct gnaw_shrinker *shrinker);
void gnaw_delete_runs(struct gnaw_shrinker *shrinker);
void gnaw_delete_and_decrement(struct gnaw_shrinker *shrinker);
void gnaw_delete_in_two_sequences(struct gnaw_shrinker *shrinker);

#endif
