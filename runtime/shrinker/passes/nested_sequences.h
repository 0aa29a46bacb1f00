/* Passes that join nested sequences, or move elements between them. */
#ifndef GNAW_SHRINKER_PASSES_NESTED_SEQUENCES_H
#define GNAW_SHRINKER_PASSES_NESTED_SEQUENCES_H

#include "shrinker/state.h"

void gnaw_join_all_sequences(struct gnaw_shrinker *shrinker);
void gnaw_join_sequences(struct gnaw_shrinker *shrinker);
void gnaw_move_between_sequences(struct gnaw_shrinker *shrinker);

#endif
