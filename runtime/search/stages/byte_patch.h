/* Input-to-state replacement for bytes: logs an input's unsatisfied comparisons, and executes each
 * patch that could satisfy one. If the operands occur at too many offsets, it first colorizes the
 * input: it randomizes the bytes that do not affect which edges are covered. */
#ifndef GNAW_SEARCH_STAGES_BYTE_PATCH_H
#define GNAW_SEARCH_STAGES_BYTE_PATCH_H

#include "search/entry_queue.h"
#include "search/state.h"
#include "solver/input_to_state.h"

constexpr uint32_t GNAW_MAX_COLORIZE_RANGES = 256;

struct gnaw_patch_stage {
  gnaw_entry_queue queue;
  enum { GNAW_PATCH_IDLE, GNAW_PATCH_LOGGING, GNAW_PATCH_COLORIZING, GNAW_PATCH_APPLYING } phase;
  struct gnaw_trace trace;
  uint32_t draw;
  bool is_colorized;
  bool includes_solved;   /* it also patches for constants that some input has matched */
  uint64_t coverage_hash; /* of the edges of `trace` */
  uint32_t next_range, range_count;
  struct gnaw_colorize_range {
    uint32_t start, end;
  } ranges[GNAW_MAX_COLORIZE_RANGES];
  GNAW_VECTOR(struct gnaw_patch) patches; /* applied from the end */
  uint32_t patch_tags[4096];
  struct gnaw_patch_list list;
};

void gnaw_free_patch_stage(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state);

/* Starts on `entry`, which has a byte draw. The stage is idle. */
void gnaw_start_patch_stage(struct gnaw_patch_stage *stage, const struct gnaw_corpus_entry *entry,
                            bool includes_solved);

bool gnaw_write_patch_input(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate);

/* Observes an execution of this stage. */
void gnaw_observe_patch_input(struct gnaw_patch_stage *stage, struct gnaw_fuzzer_state *state);

#endif
