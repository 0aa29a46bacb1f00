/* Repairs the checksums that a byte mutation has invalidated. The comparison observer watches the
 * sites that may verify one, and this stage writes the computed value over the stored one. */
#ifndef GNAW_SEARCH_STAGES_CHECKSUM_H
#define GNAW_SEARCH_STAGES_CHECKSUM_H

#include "search/state.h"
#include "solver/input_to_state.h"

/* Idle when zeroed. */
struct gnaw_checksum_stage {
  uint32_t repair_count; /* of the current mutant */
  uint32_t cost_before_repair;
  /* Recent watched executions, and repairs that let the program do more work. */
  uint32_t watched_count, useful_count;
  uint32_t value_tags[1024]; /* of recently written values */
  struct gnaw_patch_list list;
};

/* Whether `comparison` is of two computed values that are too large to be sizes or counts. */
bool gnaw_may_be_checksum(const struct gnaw_cmp_log *log, const struct gnaw_comparison *comparison);

/* Watches the checksum sites during `candidate`: for havoc, as often as repairs have been useful.
 */
void gnaw_plan_checksum_repair(struct gnaw_checksum_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate);

bool gnaw_write_checksum_input(struct gnaw_checksum_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate);

/* Observes an execution of this stage. */
void gnaw_observe_checksum_input(struct gnaw_checksum_stage *stage,
                                 const struct gnaw_fuzzer_state *state);

#endif
