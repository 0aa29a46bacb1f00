#include "search/profile_table.h"

#include <stdlib.h>

constexpr unsigned PROFILE_CANDIDATE_COUNT = 6;
/* Applied at each selection, so that one lucky case does not keep its profile forever. */
constexpr float SCORE_DECAY = 0.97F;

void gnaw_free_profile_table(struct gnaw_profile_table *table) {
  free(table->edges.items);
  free(table->indexes.items);
}

void gnaw_record_profile(struct gnaw_profile_table *table, const struct gnaw_case_profile *profile,
                         const struct gnaw_edge_observer *edges, const struct gnaw_edge_hit *hits,
                         uint32_t hit_count) {
  float breadth = (float)hit_count * (float)hit_count;
  for (const struct gnaw_edge_hit *hit = hits; hit < hits + hit_count; hit++) {
    while (table->indexes.count <= hit->edge) GNAW_PUSH(&table->indexes, 0);
    uint32_t *index = &table->indexes.items[hit->edge];
    if (*index == 0) {
      GNAW_PUSH(&table->edges, (struct gnaw_edge_profile){});
      *index = (uint32_t)table->edges.count;
    }
    struct gnaw_edge_profile *edge = &table->edges.items[*index - 1];
    float count = gnaw_get_hit_count(edges, hit->edge);
    edge->hit_count += count;
    if (count * breadth <= edge->score) continue;
    edge->score = count * breadth;
    edge->profile = *profile;
  }
}

/* The lowest is selected. */
static float get_selection_cost(const struct gnaw_edge_profile *edge) {
  return edge->hit_count * (edge->selection_count + 8);
}

void gnaw_select_profile(struct gnaw_profile_table *table, struct gnaw_random *random,
                         struct gnaw_case_profile *profile) {
  if (table->edges.count == 0) return;
  struct gnaw_edge_profile *best = nullptr;
  for (unsigned i = 0; i < PROFILE_CANDIDATE_COUNT; i++) {
    struct gnaw_edge_profile *edge =
        &table->edges.items[gnaw_get_random_below(random, table->edges.count)];
    if (!best || get_selection_cost(edge) < get_selection_cost(best)) best = edge;
  }
  best->selection_count++;
  best->score = best->score * SCORE_DECAY + 1e-3F;
  *profile = best->profile;
  uint64_t odds_of_16 = 1 + gnaw_get_random_below(random, 12);
  for (size_t i = 0; i < sizeof profile->variants; i++) {
    uint64_t bits = gnaw_get_random_bits(random);
    if (bits % 16 < odds_of_16) profile->variants[i] = (uint8_t)(bits >> 8);
  }
}
