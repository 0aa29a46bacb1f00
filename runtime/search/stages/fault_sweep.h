/* Executes a promising input once for each of its fault points, with that one call failing. */
#ifndef GNAW_SEARCH_STAGES_FAULT_SWEEP_H
#define GNAW_SEARCH_STAGES_FAULT_SWEEP_H

#include "search/state.h"

/* Idle when zeroed. */
struct gnaw_fault_stage {
  struct gnaw_trace trace;
  bool is_active;
  uint32_t draw;          /* the fault index that is being swept */
  uint64_t call_count;    /* its number of fault points; 0 until an execution has counted them */
  uint64_t visited_count; /* of those */
  uint64_t max_call_count;
};

void gnaw_free_fault_stage(struct gnaw_fault_stage *stage);
bool gnaw_write_fault_input(struct gnaw_fault_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate);
void gnaw_observe_for_faults(struct gnaw_fault_stage *stage, struct gnaw_fuzzer_state *state);

#endif
