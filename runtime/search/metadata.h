/* What a search learns besides its corpus. In shared memory it outlives a worker, and all jobs use
 * it. It holds no pointer, and a race between processes only loses an update. */
#ifndef GNAW_SEARCH_METADATA_H
#define GNAW_SEARCH_METADATA_H

#include "mutator/dictionary.h"

/* Empty when zeroed. Each table is indexed by a hash. */
struct gnaw_search_metadata {
  struct gnaw_token_ring successful_tokens; /* each was in a mutation that covered a new edge */
  uint8_t patch_attempts[1 << 18];          /* by comparison site and expected operand */
  uint8_t processed_inputs[1 << 19];        /* a bit for each input whose trimming has started */
  /* By input: incremented before mutating it and decremented afterward, so it counts the times that
   * a mutant ended the process. */
  uint8_t crash_counts[1 << 14];
};

/* Returns whether `hash` was unmarked. */
static inline bool gnaw_mark_processed(struct gnaw_search_metadata *metadata, uint64_t hash) {
  uint8_t *byte = &metadata->processed_inputs[hash / 8 % sizeof metadata->processed_inputs];
  bool was_unmarked = !(*byte >> hash % 8 & 1);
  *byte |= (uint8_t)(1 << hash % 8);
  return was_unmarked;
}

#endif
