/* Generates inputs with no parent: the first of a search, and most of them if nothing guides it. */
#ifndef GNAW_SEARCH_STAGES_GENERATE_H
#define GNAW_SEARCH_STAGES_GENERATE_H

#include "search/state.h"

/* The executions at the start of a search that only generate. */
constexpr uint64_t GNAW_INITIAL_EXECUTIONS = 48;

/* The owner sets the first two members in a zeroed stage. */
struct gnaw_generate_stage {
  bool can_use_provider; /* the driver can execute a provider, which is faster than bytes */
  uint64_t case_number;  /* selects the size of the provider's next case */
  uint32_t discard_rate; /* of the provider's recent cases, out of 65536 */
  uint32_t remaining_model_updates;
  uint64_t next_maximal_case; /* an execution count */
  bool has_imports;
};

/* Occasionally writes a case whose lengths approach their declared maximums. */
bool gnaw_write_maximal_input(struct gnaw_generate_stage *stage, struct gnaw_fuzzer_state *state,
                              struct gnaw_candidate *candidate);
bool gnaw_write_generated_input(struct gnaw_generate_stage *stage, struct gnaw_fuzzer_state *state,
                                struct gnaw_candidate *candidate);
void gnaw_observe_for_generation(struct gnaw_generate_stage *stage,
                                 struct gnaw_fuzzer_state *state);

#endif
