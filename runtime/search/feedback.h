/* Decides from the observers whether an execution is interesting. */
#ifndef GNAW_SEARCH_FEEDBACK_H
#define GNAW_SEARCH_FEEDBACK_H

#include "observers/observers.h"

constexpr uint32_t GNAW_MAX_NEW_FEATURES = 3;

/* An edge that is hit at least `min_hit_count` times. */
struct gnaw_feature {
  uint32_t edge;
  uint8_t min_hit_count;
};

/* Empty when zeroed. */
struct gnaw_feedback {
  uint32_t edge_capacity;
  uint32_t covered_edge_count;
  /* For each edge, a bit for each hit count bucket: of all executions, and of the valid ones. */
  uint8_t *known_buckets[2];
  struct gnaw_edge_hit *hits;
};

struct gnaw_feedback_result {
  /* A new bucket, in any execution or among the valid ones. */
  bool has_new_coverage, has_new_edge;
  bool is_new_only_among_valid;
  bool has_new_cmp_feature;
  bool is_interesting; /* new coverage, a new comparison feature or a new state */
  struct gnaw_user_result user;
  /* The covered edges, if there is new coverage or the caller asked; else nullptr. */
  const struct gnaw_edge_hit *hits;
  uint32_t hit_count;
  /* A few of its new edges; if it has none, one edge whose hit count is a new maximum. */
  uint32_t feature_count;
  struct gnaw_feature features[GNAW_MAX_NEW_FEATURES];
};

void gnaw_free_feedback(struct gnaw_feedback *feedback);

/* Evaluates the execution that `observers` have recorded, and adds its coverage to `feedback`. */
void gnaw_evaluate_execution(struct gnaw_feedback *feedback, struct gnaw_observers *observers,
                             bool is_valid, struct gnaw_feedback_result *result);

/* Sets the hits of `result`, if it has none. The counters still hold its execution. */
void gnaw_list_result_hits(struct gnaw_feedback *feedback, const struct gnaw_edge_observer *edges,
                           struct gnaw_feedback_result *result);

/* Makes no hit count of the covered `edge` interesting, because it depends on earlier inputs. */
void gnaw_ignore_edge(struct gnaw_feedback *feedback, uint32_t edge);

#endif
