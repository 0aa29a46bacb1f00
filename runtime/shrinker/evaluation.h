/* Executes candidates within the budget, and keeps the simplest that fails as the same bug. */
#ifndef GNAW_SHRINKER_EVALUATION_H
#define GNAW_SHRINKER_EVALUATION_H

#include "shrinker/state.h"

/* Executes the edited base, unless its result is cached, and clears the edits. Returns whether it
 * is accepted: it fails as the same bug, and is simpler than the base. */
bool gnaw_try_candidate(struct gnaw_shrinker *shrinker);

/* Makes the last accepted case the base. Returns false if it already is. */
bool gnaw_update_base(struct gnaw_shrinker *shrinker);

/* Tries the candidate, and updates the base. Returns whether the base changed. */
static inline bool gnaw_commit_candidate(struct gnaw_shrinker *shrinker) {
  gnaw_try_candidate(shrinker);
  return gnaw_update_base(shrinker);
}

/* Copies `trace` to `latest`, and notifies the oracle if that is `best`. */
void gnaw_set_latest(struct gnaw_shrinker *shrinker, const struct gnaw_trace *trace);

/* Makes the edits that leave `amount` of a quantity, such as elements or distance. */
typedef void gnaw_candidate_builder(struct gnaw_shrinker *shrinker, const void *context,
                                    uint64_t amount);

/* Searches [0, current] for the smallest amount whose candidate is accepted, in O(log current)
 * executions. With `probe_first`, returns `current` if 0, 1 and current - 1 are rejected. */
uint64_t gnaw_find_minimum(struct gnaw_shrinker *shrinker, gnaw_candidate_builder *build_candidate,
                           const void *context, uint64_t current, bool probe_first);

#endif
