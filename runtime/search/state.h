/* The state that the stages share, and what passes between a stage and the fuzzer. A stage has a
 * function that may write the next candidate, and one that observes every execution. */
#ifndef GNAW_SEARCH_STATE_H
#define GNAW_SEARCH_STATE_H

#include "base/shared_queue.h"
#include "search/edge_scheduler.h"
#include "search/favored.h"
#include "search/metadata.h"
#include "search/origin.h"

/* The next input, and how to execute it. */
struct gnaw_candidate {
  struct gnaw_byte_writer out;
  struct gnaw_provider *provider; /* if set, the values come from it instead of `out` */
  unsigned origin;
  enum gnaw_cmp_mode cmp_mode;
  size_t changed_start, changed_end; /* the bytes of `out` that hold new values, if known */
  bool is_walk_step;
};

struct gnaw_execution {
  struct gnaw_candidate candidate;
  const struct gnaw_trace *trace; /* valid until the next execution begins */
  bool is_valid;
  uint32_t cost; /* see cost.h */
  struct gnaw_feedback_result feedback;
  bool has_set_record;             /* a favored input's record of edges or distance */
  struct gnaw_corpus_entry *entry; /* its new corpus entry, or nullptr */
};

struct gnaw_fuzzer_state {
  struct gnaw_mutation_context context;
  struct gnaw_mutation mutation;
  struct gnaw_observers *observers;
  struct gnaw_search_metadata *metadata;
  struct gnaw_shared_queue *shared_corpus; /* may be nullptr */
  uint64_t disabled_origins;
  uint64_t execution_count;
  uint64_t last_find;    /* the execution count at the last interesting one */
  uint32_t discard_rate; /* of recent executions, out of 65536 */
  struct gnaw_execution last;
  struct gnaw_feedback feedback;
  struct gnaw_edge_scheduler scheduler;
  struct gnaw_favored_set favored;
  struct gnaw_corpus corpus;
};

static inline bool gnaw_is_origin_enabled(const struct gnaw_fuzzer_state *state, unsigned origin) {
  return !(state->disabled_origins >> origin & 1);
}

static inline bool gnaw_are_discards_common(const struct gnaw_fuzzer_state *state) {
  return state->discard_rate > 65536 / 4;
}

/* In a small program, distances at comparisons guide the search about as much as edges do. */
static inline bool gnaw_is_small_program(const struct gnaw_fuzzer_state *state) {
  return state->feedback.covered_edge_count < 256;
}

static inline bool gnaw_is_search_stalled(const struct gnaw_fuzzer_state *state) {
  return state->execution_count - state->last_find > 4096;
}

/* Adds the last execution to the corpus, unless it is there, and returns its entry. Returns nullptr
 * if the corpus is full. Only for a stage's observe function, while the counters are intact. */
struct gnaw_corpus_entry *gnaw_save_last_execution(struct gnaw_fuzzer_state *state);

/* Writes `trace` unchanged. */
void gnaw_write_trace_candidate(struct gnaw_candidate *candidate, const struct gnaw_trace *trace,
                                unsigned origin, enum gnaw_cmp_mode cmp_mode);

/* Applies mutator `index` to `parent`. Returns false if it is disabled or does not apply. */
bool gnaw_write_mutant(struct gnaw_fuzzer_state *state, unsigned index,
                       const struct gnaw_trace *parent, struct gnaw_candidate *candidate);

/* As gnaw_write_mutant, while `*remaining` attempts are left. A failure halves them. */
bool gnaw_write_limited_mutant(struct gnaw_fuzzer_state *state, unsigned index,
                               const struct gnaw_trace *parent, uint8_t *remaining,
                               struct gnaw_candidate *candidate);

/* Takes the output of the mutator `index` from the state's mutation. */
void gnaw_accept_mutant(const struct gnaw_fuzzer_state *state, unsigned index,
                        struct gnaw_candidate *candidate);

#endif
