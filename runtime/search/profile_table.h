/* Directed swarm testing: each edge keeps the profile whose generated case hit it most often among
 * the most other edges, and the profiles of rare edges generate more cases. A mutant repeats most
 * of its parent, but such a case is a new sample of all the states around that edge. */
#ifndef GNAW_SEARCH_PROFILE_TABLE_H
#define GNAW_SEARCH_PROFILE_TABLE_H

#include "mutator/profile.h"
#include "observers/edge_counters.h"

struct gnaw_edge_profile {
  struct gnaw_case_profile profile;
  float score;
  float hit_count; /* in all recorded cases */
  float selection_count;
};

/* Empty when zeroed. */
struct gnaw_profile_table {
  GNAW_VECTOR(struct gnaw_edge_profile) edges;
  GNAW_VECTOR(uint32_t) indexes; /* by edge: 1 + its index in `edges`, or 0 */
};

void gnaw_free_profile_table(struct gnaw_profile_table *table);

/* `profile` generated the execution whose counters are in `edges`, and whose edges are `hits`. */
void gnaw_record_profile(struct gnaw_profile_table *table, const struct gnaw_case_profile *profile,
                         const struct gnaw_edge_observer *edges, const struct gnaw_edge_hit *hits,
                         uint32_t hit_count);

/* Sets `profile` to a mutant of a rare edge's profile. Does nothing if the table is empty. */
void gnaw_select_profile(struct gnaw_profile_table *table, struct gnaw_random *random,
                         struct gnaw_case_profile *profile);

#endif
