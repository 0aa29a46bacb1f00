/* Selects inputs by edge: it prefers an edge that few executions cover and whose smallest input is
 * cheap to execute. */
#ifndef GNAW_SEARCH_EDGE_SCHEDULER_H
#define GNAW_SEARCH_EDGE_SCHEDULER_H

#include "observers/edge_counters.h"
#include "search/corpus.h"

struct gnaw_covered_edge {
  uint32_t edge;
  uint32_t frequency; /* the sampled executions that covered it */
  uint32_t selection_count;
  struct gnaw_corpus_entry *smallest;
  struct gnaw_corpus_entry *broadest; /* with the highest gnaw_score_breadth */
  struct gnaw_corpus_entry *smallest_by_bucket[GNAW_BUCKET_COUNT]; /* each may be nullptr */
};

/* The owner sets `corpus` in a zeroed scheduler. */
struct gnaw_edge_scheduler {
  struct gnaw_corpus *corpus;
  GNAW_VECTOR(struct gnaw_covered_edge) covered; /* in order of discovery */
  GNAW_VECTOR(uint32_t) indexes;                 /* by edge: 1 + its index in `covered`, or 0 */
};

/* The smallest input of an edge often ends in an error right after it. An input that covers many
 * edges for its cost goes on to use what that edge did. */
static inline float gnaw_score_breadth(uint32_t edge_count, uint32_t cost) {
  float square = (float)edge_count * (float)edge_count;
  return square * square / (float)cost;
}

void gnaw_free_edge_scheduler(struct gnaw_edge_scheduler *scheduler);

/* Makes `entry` the input of each edge and bucket in `hits` for which it is the smallest. */
void gnaw_schedule_entry(struct gnaw_edge_scheduler *scheduler, struct gnaw_corpus_entry *entry,
                         const struct gnaw_edge_hit *hits, uint32_t hit_count);

/* Adds one sampled execution to the frequencies. */
void gnaw_count_edge_hits(struct gnaw_edge_scheduler *scheduler, const struct gnaw_edge_hit *hits,
                          uint32_t hit_count);

/* Returns the best of `candidate_count` random covered edges, or nullptr if none is covered. The
 * pointer is valid until an entry is scheduled. */
struct gnaw_covered_edge *gnaw_select_rare_edge(struct gnaw_edge_scheduler *scheduler,
                                                struct gnaw_random *random,
                                                unsigned candidate_count);

/* Returns the edge's smallest or broadest input, or the smallest with a random hit count. */
struct gnaw_corpus_entry *gnaw_select_edge_input(const struct gnaw_covered_edge *edge,
                                                 struct gnaw_random *random);

#endif
