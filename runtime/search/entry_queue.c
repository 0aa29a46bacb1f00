#include "search/entry_queue.h"

#include <stdlib.h>

constexpr size_t MAX_QUEUE_CANDIDATES = 64;

void gnaw_free_entry_queue(gnaw_entry_queue *queue, struct gnaw_corpus *corpus) {
  for (size_t i = 0; i < queue->count; i++) gnaw_release_entry(corpus, queue->items[i]);
  free(queue->items);
}

static uint64_t score_queued_entry(const struct gnaw_corpus_entry *entry) {
  return (uint64_t)entry->cost * 16 / (1 + GNAW_MIN(entry->new_edge_count, 15));
}

struct gnaw_corpus_entry *gnaw_take_queued_entry(gnaw_entry_queue *queue,
                                                 struct gnaw_corpus *corpus) {
  while (queue->count > 0) {
    size_t best = queue->count - 1;
    for (size_t i = queue->count - GNAW_MIN(queue->count, MAX_QUEUE_CANDIDATES); i < queue->count;
         i++)
      if (score_queued_entry(queue->items[i]) < score_queued_entry(queue->items[best])) best = i;
    struct gnaw_corpus_entry *entry = queue->items[best];
    queue->items[best] = queue->items[--queue->count];
    if (entry->feature_count > 0) return entry;
    gnaw_release_entry(corpus, entry);
  }
  return nullptr;
}
