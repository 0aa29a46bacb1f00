/* With coverage, generates long cases from the profiles that hit rare edges. See profile_table.h.
 */
#ifndef GNAW_SEARCH_STAGES_SWARM_H
#define GNAW_SEARCH_STAGES_SWARM_H

#include "search/profile_table.h"
#include "search/state.h"

/* Empty when zeroed. */
struct gnaw_swarm_stage {
  struct gnaw_profile_table profiles;
  float balance; /* the cost that it may spend */
  float weight;  /* by the most suitable case so far; the stage is inactive while it is 0 */
};

void gnaw_free_swarm_stage(struct gnaw_swarm_stage *stage);

/* With `can_use_provider`, the candidate has a provider instead of bytes. */
bool gnaw_write_swarm_input(struct gnaw_swarm_stage *stage, struct gnaw_fuzzer_state *state,
                            bool can_use_provider, struct gnaw_candidate *candidate);

/* Only for a program that has edge counters. */
void gnaw_observe_for_swarm(struct gnaw_swarm_stage *stage, struct gnaw_fuzzer_state *state);

#endif
