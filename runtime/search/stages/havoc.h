/* Applies stacks of random byte mutators to the input of a rare edge. */
#ifndef GNAW_SEARCH_STAGES_HAVOC_H
#define GNAW_SEARCH_STAGES_HAVOC_H

#include "mutator/byte_mutators.h"
#include "search/state.h"

constexpr uint32_t GNAW_MAX_HAVOC_STACK = 8;

struct gnaw_havoc_stage {
  struct gnaw_corpus_entry *parent, *donor;
  uint32_t target_edge; /* the index of the covered edge that it is for, or UINT32_MAX */
  uint32_t remaining_executions;
  int64_t remaining_cost;
  bool is_text;
  uint32_t scanned_module_count, scanned_edge_count;
  uint32_t stack_size;
  uint8_t stack[GNAW_MAX_HAVOC_STACK]; /* the mutators of the last candidate */
  struct gnaw_byte_mutation mutation;
  struct gnaw_program_strings program_strings;
  struct gnaw_weight_table weights[2]; /* for binary and for text parents */
};

void gnaw_init_havoc_stage(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state);
void gnaw_free_havoc_stage(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state);

/* Selects a new parent if the current one has had its executions. Returns the new one, or nullptr.
 */
struct gnaw_corpus_entry *gnaw_advance_havoc_parent(struct gnaw_havoc_stage *stage,
                                                    struct gnaw_fuzzer_state *state);

/* Returns false if there is no parent. */
bool gnaw_write_havoc_input(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state,
                            struct gnaw_candidate *candidate);

/* Observes an execution of this stage. */
void gnaw_observe_havoc_input(struct gnaw_havoc_stage *stage, struct gnaw_fuzzer_state *state);

#endif
