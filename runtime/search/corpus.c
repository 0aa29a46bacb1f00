#include "search/corpus.h"

#include <stdlib.h>

constexpr uint64_t MIN_BYTE_DRAW_MAXIMUM = 256;
/* Above this size the corpus drops old entries from the ring, to leave memory for edges' inputs. */
constexpr size_t MAX_BYTES_WITH_FULL_RING = GNAW_MAX_CORPUS_BYTES / 3;

static void drop_oldest_entry(struct gnaw_corpus *corpus) {
  gnaw_release_entry(corpus, corpus->recent[corpus->recent_start++ % GNAW_RECENT_ENTRY_COUNT]);
}

void gnaw_free_corpus(struct gnaw_corpus *corpus) {
  while (gnaw_count_recent_entries(corpus) > 0) drop_oldest_entry(corpus);
}

bool gnaw_is_byte_draw(const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  return gnaw_is_string(draw) && draw->max >= MIN_BYTE_DRAW_MAXIMUM &&
         !(draw->flags & GNAW_HAS_NORMALIZER) && !(metadata && metadata->sample);
}

struct gnaw_corpus_entry *gnaw_create_corpus_entry(struct gnaw_corpus *corpus,
                                                   const struct gnaw_trace *trace, bool is_valid,
                                                   uint32_t cost) {
  size_t size = gnaw_measure_trace(trace);
  if (size > GNAW_MAX_CORPUS_BYTES / 4) return nullptr;
  while (corpus->byte_count + size > MAX_BYTES_WITH_FULL_RING &&
         gnaw_count_recent_entries(corpus) > 64)
    drop_oldest_entry(corpus);
  /* Each entry may take a 16th of the free memory, so large inputs cannot exclude small ones. */
  size_t free_size = GNAW_MAX_CORPUS_BYTES - GNAW_MIN(corpus->byte_count, GNAW_MAX_CORPUS_BYTES);
  if (size > free_size / (corpus->entry_count < 4 ? 4 : 16)) return nullptr;
  struct gnaw_corpus_entry *entry = gnaw_allocate(1, sizeof *entry);
  gnaw_copy_trace(&entry->trace, trace);
  entry->hash = gnaw_hash_bytes(trace->choices, trace->choices_size);
  entry->cost = cost;
  entry->is_valid = is_valid;
  entry->reference_count = 1;
  for (const struct gnaw_draw *draw = entry->trace.draws;
       draw < entry->trace.draws + trace->draw_count; draw++)
    if (gnaw_is_byte_draw(&entry->trace, draw) &&
        (!entry->byte_draw || draw->value > entry->byte_draw->value))
      entry->byte_draw = draw;
  corpus->byte_count += sizeof *entry + entry->trace.capacity;
  corpus->entry_count++;
  return entry;
}

void gnaw_release_entry(struct gnaw_corpus *corpus, struct gnaw_corpus_entry *entry) {
  if (!entry || --entry->reference_count > 0) return;
  corpus->byte_count -= sizeof *entry + entry->trace.capacity;
  corpus->entry_count--;
  gnaw_free_trace(&entry->trace);
  free(entry);
}

void gnaw_add_recent_entry(struct gnaw_corpus *corpus, struct gnaw_corpus_entry *entry) {
  if (gnaw_count_recent_entries(corpus) == GNAW_RECENT_ENTRY_COUNT) drop_oldest_entry(corpus);
  corpus->recent[corpus->recent_end++ % GNAW_RECENT_ENTRY_COUNT] = gnaw_retain_entry(entry);
}
