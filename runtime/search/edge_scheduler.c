#include "search/edge_scheduler.h"

#include <stdlib.h>

static void set_edge_input(struct gnaw_corpus *corpus, struct gnaw_corpus_entry **slot,
                           struct gnaw_corpus_entry *entry) {
  if (entry) gnaw_retain_entry(entry)->feature_count++;
  if (*slot) (*slot)->feature_count--;
  gnaw_release_entry(corpus, *slot);
  *slot = entry;
}

void gnaw_free_edge_scheduler(struct gnaw_edge_scheduler *scheduler) {
  for (size_t i = 0; i < scheduler->covered.count; i++) {
    struct gnaw_covered_edge *edge = &scheduler->covered.items[i];
    set_edge_input(scheduler->corpus, &edge->smallest, nullptr);
    set_edge_input(scheduler->corpus, &edge->broadest, nullptr);
    for (size_t bucket = 0; bucket < GNAW_BUCKET_COUNT; bucket++)
      set_edge_input(scheduler->corpus, &edge->smallest_by_bucket[bucket], nullptr);
  }
  free(scheduler->covered.items);
  free(scheduler->indexes.items);
}

/* A valid input is better than a discarded one, and then a small and cheap one is better. */
static bool is_better_input(const struct gnaw_corpus_entry *entry,
                            const struct gnaw_corpus_entry *current) {
  if (!current) return true;
  if (entry->is_valid != current->is_valid) return entry->is_valid;
  return (uint64_t)entry->trace.choices_size * entry->cost <
         (uint64_t)current->trace.choices_size * current->cost;
}

void gnaw_schedule_entry(struct gnaw_edge_scheduler *scheduler, struct gnaw_corpus_entry *entry,
                         const struct gnaw_edge_hit *hits, uint32_t hit_count) {
  entry->edge_count = hit_count;
  float breadth = gnaw_score_breadth(hit_count, entry->cost);
  entry->first_new_edge = (uint32_t)scheduler->covered.count;
  for (const struct gnaw_edge_hit *hit = hits; hit < hits + hit_count; hit++) {
    while (scheduler->indexes.count <= hit->edge) GNAW_PUSH(&scheduler->indexes, 0);
    uint32_t *index = &scheduler->indexes.items[hit->edge];
    if (*index == 0) {
      GNAW_PUSH(&scheduler->covered, (struct gnaw_covered_edge){.edge = hit->edge});
      *index = (uint32_t)scheduler->covered.count;
      entry->new_edge_count++;
    }
    struct gnaw_covered_edge *edge = &scheduler->covered.items[*index - 1];
    if (!edge->broadest ||
        (entry->is_valid &&
         breadth > gnaw_score_breadth(edge->broadest->edge_count, edge->broadest->cost)))
      set_edge_input(scheduler->corpus, &edge->broadest, entry);
    if (!is_better_input(entry, edge->smallest_by_bucket[hit->bucket])) continue;
    set_edge_input(scheduler->corpus, &edge->smallest_by_bucket[hit->bucket], entry);
    if (is_better_input(entry, edge->smallest))
      set_edge_input(scheduler->corpus, &edge->smallest, entry);
  }
}

void gnaw_count_edge_hits(struct gnaw_edge_scheduler *scheduler, const struct gnaw_edge_hit *hits,
                          uint32_t hit_count) {
  for (uint32_t i = 0; i < hit_count && hits[i].edge < scheduler->indexes.count; i++) {
    uint32_t index = scheduler->indexes.items[hits[i].edge];
    if (index == 0) continue;
    uint32_t *frequency = &scheduler->covered.items[index - 1].frequency;
    *frequency += *frequency < UINT32_MAX;
  }
}

/* The lowest score is the best. */
static float score_edge(const struct gnaw_covered_edge *edge) {
  return ((float)edge->frequency + 4) * ((float)edge->selection_count + 1) *
         (float)edge->smallest->cost * (edge->smallest->is_valid ? 1.0F : 8.0F);
}

struct gnaw_covered_edge *gnaw_select_rare_edge(struct gnaw_edge_scheduler *scheduler,
                                                struct gnaw_random *random,
                                                unsigned candidate_count) {
  struct gnaw_covered_edge *best = nullptr;
  float best_score = 0;
  for (; scheduler->covered.count > 0 && candidate_count > 0; candidate_count--) {
    struct gnaw_covered_edge *edge =
        &scheduler->covered.items[gnaw_get_random_below(random, scheduler->covered.count)];
    float score = score_edge(edge);
    if (best && score >= best_score) continue;
    best = edge;
    best_score = score;
  }
  return best;
}

struct gnaw_corpus_entry *gnaw_select_edge_input(const struct gnaw_covered_edge *edge,
                                                 struct gnaw_random *random) {
  uint64_t bits = gnaw_get_random_bits(random);
  struct gnaw_corpus_entry *entry = edge->smallest_by_bucket[bits % GNAW_BUCKET_COUNT];
  if ((bits >> 4 & 7) < 3) return edge->broadest;
  return entry && bits & 8 ? entry : edge->smallest;
}
