#include "search/stages/import.h"

void gnaw_free_import_stage(struct gnaw_import_stage *stage) {
  gnaw_free_hash_map(&stage->known_inputs);
}

bool gnaw_write_imported_input(struct gnaw_import_stage *stage, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate) {
  /* Without coverage, imports are only more parents, and get a quarter of the executions. */
  if (!state->shared_corpus ||
      (state->observers->edges.edge_count == 0 && state->execution_count % 4 != 1))
    return false;
  for (struct gnaw_slice choices;
       gnaw_read_shared_queue(state->shared_corpus, &stage->cursor, &choices);) {
    uint64_t hash = gnaw_hash_bytes(choices.data, choices.size);
    if (gnaw_get_map_value(&stage->known_inputs, hash)) continue;
    gnaw_set_map_value(&stage->known_inputs, hash, true);
    gnaw_write_bytes(&candidate->out, choices.data, choices.size);
    candidate->origin = GNAW_FROM_IMPORT;
    return true;
  }
  return false;
}

void gnaw_observe_for_import(struct gnaw_import_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  unsigned origin = last->candidate.origin;
  if (!state->shared_corpus || !last->entry) return;
  bool is_useful = last->feedback.has_new_coverage || last->feedback.user.has_new_state ||
                   last->feedback.user.improved_scores || origin == GNAW_FROM_BYTE_TRIM;
  if (!is_useful) return;
  gnaw_set_map_value(&stage->known_inputs, last->entry->hash, true);
  if (origin != GNAW_FROM_IMPORT && origin != GNAW_FROM_DRIVER)
    gnaw_push_shared_queue(state->shared_corpus, gnaw_get_choices(last->trace));
}
