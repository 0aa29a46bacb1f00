#include "search/feedback.h"

#include <stdlib.h>
#include <string.h>

void gnaw_free_feedback(struct gnaw_feedback *feedback) {
  free(feedback->known_buckets[0]);
  free(feedback->known_buckets[1]);
  free(feedback->hits);
}

static void reserve_edges(struct gnaw_feedback *feedback, uint32_t edge_count) {
  uint32_t capacity = GNAW_MAX(edge_count, 2 * feedback->edge_capacity);
  for (size_t i = 0; i < 2; i++) {
    uint8_t *buckets = gnaw_allocate(capacity, 1);
    if (feedback->edge_capacity > 0)
      memcpy(buckets, feedback->known_buckets[i], feedback->edge_capacity);
    free(feedback->known_buckets[i]);
    feedback->known_buckets[i] = buckets;
  }
  free(feedback->hits);
  feedback->hits = gnaw_allocate(capacity, sizeof *feedback->hits);
  feedback->edge_capacity = capacity;
}

static void add_bucket(struct gnaw_feedback *feedback, struct gnaw_edge_hit hit, bool is_valid,
                       struct gnaw_feedback_result *result) {
  static const uint8_t min_hit_counts[GNAW_BUCKET_COUNT] = {1, 2, 3, 4, 8, 16, 32, 128};
  uint8_t *known = &feedback->known_buckets[is_valid][hit.edge], bit = (uint8_t)(1 << hit.bucket);
  uint8_t *known_to_all = &feedback->known_buckets[0][hit.edge];
  bool is_new_edge = *known == 0, is_new_maximum = *known < bit;
  feedback->covered_edge_count += *known_to_all == 0;
  if (!(*known_to_all & bit)) result->is_new_only_among_valid = false;
  *known |= bit;
  *known_to_all |= bit;
  if (!is_new_maximum || (result->has_new_edge && !is_new_edge)) return;
  if (!result->has_new_edge) result->feature_count = 0;
  result->has_new_edge = is_new_edge;
  if (result->feature_count < GNAW_MAX_NEW_FEATURES) result->feature_count++;
  result->features[result->feature_count - 1] =
      (struct gnaw_feature){hit.edge, is_new_edge ? 1 : min_hit_counts[hit.bucket]};
}

void gnaw_list_result_hits(struct gnaw_feedback *feedback, const struct gnaw_edge_observer *edges,
                           struct gnaw_feedback_result *result) {
  if (result->hits) return;
  result->hits = feedback->hits;
  result->hit_count = gnaw_list_edge_hits(edges, feedback->hits);
}

void gnaw_evaluate_execution(struct gnaw_feedback *feedback, struct gnaw_observers *observers,
                             bool is_valid, struct gnaw_feedback_result *result) {
  const struct gnaw_edge_observer *edges = &observers->edges;
  *result = (struct gnaw_feedback_result){};
  if (observers->user.has_records)
    result->user = gnaw_finalize_user_feedback(&observers->user, is_valid);
  if (edges->edge_count > feedback->edge_capacity) reserve_edges(feedback, edges->edge_count);
  const uint8_t *known = feedback->known_buckets[is_valid];
  if (edges->edge_count > 0 && gnaw_has_unknown_bucket(edges, known)) {
    result->has_new_coverage = result->is_new_only_among_valid = true;
    gnaw_list_result_hits(feedback, edges, result);
    for (const struct gnaw_edge_hit *hit = result->hits; hit < result->hits + result->hit_count;
         hit++)
      if (!(known[hit->edge] >> hit->bucket & 1)) add_bucket(feedback, *hit, is_valid, result);
  }
  result->has_new_cmp_feature = observers->cmp.has_new_feature;
  result->is_interesting = result->has_new_coverage || result->user.has_new_state;
}

void gnaw_ignore_edge(struct gnaw_feedback *feedback, uint32_t edge) {
  feedback->known_buckets[0][edge] = feedback->known_buckets[1][edge] = UINT8_MAX;
}
