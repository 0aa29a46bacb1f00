/* A long run of lists or strings of one site is regular if each equals the one before it, or is the
 * next simplest string. Only a sample of such a run is edited, so that it takes O(log n)
 * executions.
 */
#ifndef GNAW_SHRINKER_REGULAR_SEQUENCES_H
#define GNAW_SHRINKER_REGULAR_SEQUENCES_H

#include "shrinker/state.h"

/* Sets `unsampled_ranges` for the base. */
void gnaw_find_unsampled_ranges(struct gnaw_shrinker *shrinker);

/* Whether every pending edit lies in a sequence outside the sample. */
bool gnaw_are_edits_unsampled(const struct gnaw_shrinker *shrinker);

#endif
