/* The inputs that the search keeps in memory. An entry lives while it has a reference: from the
 * ring of recent entries, from an edge whose smallest input it is, or from a stage. */
#ifndef GNAW_SEARCH_CORPUS_H
#define GNAW_SEARCH_CORPUS_H

#include "mutator/byte_mutators.h"

constexpr uint32_t GNAW_RECENT_ENTRY_COUNT = 2048;

constexpr size_t GNAW_MAX_CORPUS_BYTES = 48 << 20;

struct gnaw_corpus_entry {
  struct gnaw_trace trace;
  uint64_t hash;       /* of the choice bytes */
  uint32_t cost;       /* of one execution; see cost.h */
  uint32_t edge_count; /* that it covers */
  uint32_t reference_count;
  uint32_t feature_count; /* the references from edges */
  uint32_t fuzz_count;    /* times selected from the ring */
  /* The edges that it was first to cover, as a range of the scheduler's covered edges. */
  uint32_t first_new_edge, new_edge_count;
  const struct gnaw_draw *byte_draw; /* the string that byte stages mutate, or nullptr */
  struct gnaw_gap_list gaps;
  bool is_valid;
};

/* Empty when zeroed. */
struct gnaw_corpus {
  size_t byte_count;
  uint32_t entry_count;
  uint32_t recent_start, recent_end; /* the ring holds [start, end), modulo its size */
  struct gnaw_corpus_entry *recent[GNAW_RECENT_ENTRY_COUNT];
};

/* Releases the ring's references. The other holders release theirs first. */
void gnaw_free_corpus(struct gnaw_corpus *corpus);

/* Whether `draw` is a file, or a string with a large maximum and no generator of its own. */
bool gnaw_is_byte_draw(const struct gnaw_trace *trace, const struct gnaw_draw *draw);

/* Copies `trace` into an entry, with one reference for the caller. Returns nullptr if the corpus
 * has no memory for it. */
struct gnaw_corpus_entry *gnaw_create_corpus_entry(struct gnaw_corpus *corpus,
                                                   const struct gnaw_trace *trace, bool is_valid,
                                                   uint32_t cost);

static inline struct gnaw_corpus_entry *gnaw_retain_entry(struct gnaw_corpus_entry *entry) {
  entry->reference_count++;
  return entry;
}

/* `entry` may be nullptr. */
void gnaw_release_entry(struct gnaw_corpus *corpus, struct gnaw_corpus_entry *entry);

void gnaw_add_recent_entry(struct gnaw_corpus *corpus, struct gnaw_corpus_entry *entry);

static inline uint32_t gnaw_count_recent_entries(const struct gnaw_corpus *corpus) {
  return corpus->recent_end - corpus->recent_start;
}

/* `age` is 0 for the newest entry, and less than their count. */
static inline struct gnaw_corpus_entry *gnaw_get_recent_entry(const struct gnaw_corpus *corpus,
                                                              uint64_t age) {
  return corpus->recent[(corpus->recent_end - 1 - age) % GNAW_RECENT_ENTRY_COUNT];
}

static inline struct gnaw_slice gnaw_get_entry_bytes(const struct gnaw_corpus_entry *entry) {
  return gnaw_get_draw_content(&entry->trace, entry->byte_draw);
}

/* The memory that a copy of `trace` needs. */
static inline size_t gnaw_measure_trace(const struct gnaw_trace *trace) {
  return trace->draw_count * sizeof *trace->draws + trace->span_count * sizeof *trace->spans +
         trace->choices_size + trace->metadata_size;
}

#endif
