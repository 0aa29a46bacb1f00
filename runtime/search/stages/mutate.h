/* Typed mutation: selects a parent and applies one mutator to its trace. */
#ifndef GNAW_SEARCH_STAGES_MUTATE_H
#define GNAW_SEARCH_STAGES_MUTATE_H

#include "search/state.h"

struct gnaw_mutate_stage {
  struct gnaw_weight_table weights;
  /* The parent is one of these two, or else the last execution. */
  struct gnaw_favored_input *favored;
  struct gnaw_corpus_entry *entry;
  struct gnaw_corpus_entry *donor_entry;
  const struct gnaw_trace *donor;
  bool is_walking, is_sorting;
  uint32_t sort_success_rate; /* of making a discarded mutant valid, out of 65536 */
};

void gnaw_init_mutate_stage(struct gnaw_mutate_stage *stage, const struct gnaw_fuzzer_state *state);
void gnaw_free_mutate_stage(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state);

/* If the last mutant was discarded, this may sort its values: order is a common assumption, which
 * nearly every mutation of a list or a tree violates. */
bool gnaw_write_sorted_input(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state,
                             struct gnaw_candidate *candidate);

/* Selects the parent for the next call. Returns it if it is a favored input, else nullptr. */
struct gnaw_favored_input *gnaw_select_mutation_parent(struct gnaw_mutate_stage *stage,
                                                       struct gnaw_fuzzer_state *state);
void gnaw_write_mutated_input(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state,
                              struct gnaw_candidate *candidate);
void gnaw_observe_for_mutation(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state);

#endif
