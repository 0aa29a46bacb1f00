#include "search/stages/generate.h"

constexpr uint64_t FIRST_MAXIMAL_CASE = 256;
constexpr uint32_t MODEL_UPDATES_AFTER_NEW_RULE = 16;

/* Out of 16. Without feedback, the provider is fastest and keeps the distribution unbiased. */
static unsigned get_mutant_share(const struct gnaw_generate_stage *stage,
                                 const struct gnaw_fuzzer_state *state) {
  const struct gnaw_observers *observers = state->observers;
  if (state->execution_count < 32) return 0;
  if (observers->edges.edge_count > 0 || observers->cmp.has_records || observers->user.has_records)
    return 14;
  if (stage->discard_rate > 49152) return 10;
  return stage->has_imports ? 4 : 1;
}

static void use_provider(struct gnaw_fuzzer_state *state, uint32_t size,
                         struct gnaw_candidate *candidate) {
  gnaw_start_random_case(state->mutation.provider, size);
  candidate->provider = &state->mutation.provider->base;
  candidate->origin = GNAW_FROM_PROVIDER;
}

/* Such a case can be very slow, so the intervals between them grow geometrically. */
bool gnaw_write_maximal_input(struct gnaw_generate_stage *stage, struct gnaw_fuzzer_state *state,
                              struct gnaw_candidate *candidate) {
  uint64_t count = state->execution_count;
  if (!state->mutation.provider->has_large_maximum ||
      count < GNAW_MAX(stage->next_maximal_case, FIRST_MAXIMAL_CASE))
    return false;
  stage->next_maximal_case = count + count / 2;
  if (stage->can_use_provider) {
    use_provider(state, GNAW_MAXIMAL_CASE_SIZE, candidate);
  } else {
    gnaw_start_generating(state->mutation.model, GNAW_MAXIMAL_CASE_SIZE);
    gnaw_generate_case(state->mutation.model, &candidate->out);
    candidate->origin = GNAW_FROM_MUTATOR + GNAW_GENERATE;
  }
  return true;
}

bool gnaw_write_generated_input(struct gnaw_generate_stage *stage, struct gnaw_fuzzer_state *state,
                                struct gnaw_candidate *candidate) {
  if (stage->can_use_provider &&
      gnaw_get_random_below(&state->context.random, 16) >= get_mutant_share(stage, state)) {
    use_provider(state, gnaw_get_case_size(stage->case_number++), candidate);
    return true;
  }
  if (state->execution_count >= GNAW_INITIAL_EXECUTIONS ||
      !gnaw_write_mutant(state, GNAW_GENERATE, state->last.trace, candidate))
    return false;
  if (state->execution_count % 8 == 0) candidate->cmp_mode = GNAW_CMP_SEQUENCE;
  return true;
}

void gnaw_observe_for_generation(struct gnaw_generate_stage *stage,
                                 struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  stage->has_imports |= last->candidate.origin == GNAW_FROM_IMPORT;
  if (last->candidate.origin == GNAW_FROM_PROVIDER) {
    stage->discard_rate += (last->is_valid ? 0 : 65536 / 64) - stage->discard_rate / 64;
    /* Where valid cases are rare, each generated one is worth mutating. */
    if (last->is_valid && stage->discard_rate > 32768 && !last->entry &&
        gnaw_save_last_execution(state))
      gnaw_add_recent_entry(&state->corpus, last->entry);
  }
  if (state->execution_count == 0) stage->remaining_model_updates = MODEL_UPDATES_AFTER_NEW_RULE;
  if (!last->feedback.is_interesting && stage->remaining_model_updates == 0 &&
      state->execution_count % 256 != 0)
    return;
  stage->remaining_model_updates -= stage->remaining_model_updates > 0;
  gnaw_measure_lengths(state->mutation.provider, last->trace);
  if (gnaw_update_draw_model(state->mutation.model, last->trace))
    stage->remaining_model_updates = MODEL_UPDATES_AFTER_NEW_RULE;
}
