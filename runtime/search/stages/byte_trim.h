/* Deletes ranges from an input while it still covers the edges that it was first to cover. */
#ifndef GNAW_SEARCH_STAGES_BYTE_TRIM_H
#define GNAW_SEARCH_STAGES_BYTE_TRIM_H

#include "search/entry_queue.h"
#include "search/state.h"

/* Idle when zeroed. */
struct gnaw_trim_stage {
  gnaw_entry_queue queue;
  struct gnaw_corpus_entry *entry; /* being trimmed, or nullptr */
  enum { GNAW_TRIM_VERIFYING, GNAW_TRIM_DELETING, GNAW_TRIM_SAVING } phase;
  struct gnaw_trace trace; /* the smallest accepted input */
  uint32_t draw;
  GNAW_VECTOR(uint32_t) required_edges;
  bool is_text;
  size_t step;       /* the size of the ranges in this pass */
  size_t start, end; /* the range that is being tried; a pass moves backward */
  uint32_t remaining_executions;
  struct gnaw_gap_list gaps;
};

void gnaw_free_trim_stage(struct gnaw_trim_stage *stage, struct gnaw_fuzzer_state *state);
bool gnaw_write_trim_input(struct gnaw_trim_stage *stage, struct gnaw_fuzzer_state *state,
                           struct gnaw_candidate *candidate);

/* Observes an execution of this stage. Returns the resulting entry once it is finished, and the
 * caller gets a reference; otherwise nullptr. */
struct gnaw_corpus_entry *gnaw_observe_trim_input(struct gnaw_trim_stage *stage,
                                                  struct gnaw_fuzzer_state *state);

#endif
