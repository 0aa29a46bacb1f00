#include "search/stages/byte_stages.h"

#include "search/stages/generate.h"

constexpr uint64_t SHARE_UPDATE_PERIOD = 256;
/* Neither balance may save up more than this cost. */
constexpr int64_t MAX_SAVED_COST = 4'000'000;

void gnaw_init_byte_stages(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state) {
  gnaw_init_havoc_stage(&stages->havoc, state);
}

void gnaw_free_byte_stages(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state) {
  gnaw_free_trim_stage(&stages->trim, state);
  gnaw_free_patch_stage(&stages->patch, state);
  gnaw_free_havoc_stage(&stages->havoc, state);
}

static bool write_deterministic_input(struct gnaw_byte_stages *stages,
                                      struct gnaw_fuzzer_state *state,
                                      struct gnaw_candidate *candidate) {
  if (stages->patch.phase != GNAW_PATCH_IDLE)
    return gnaw_write_patch_input(&stages->patch, state, candidate);
  if (stages->trim.entry) return gnaw_write_trim_input(&stages->trim, state, candidate);
  return gnaw_write_patch_input(&stages->patch, state, candidate) ||
         gnaw_write_trim_input(&stages->trim, state, candidate);
}

static bool write_random_input(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state,
                               struct gnaw_candidate *candidate) {
  const struct gnaw_corpus_entry *parent = gnaw_advance_havoc_parent(&stages->havoc, state);
  /* A constant that one input has matched may lead elsewhere in another. */
  if (parent && stages->patch.phase == GNAW_PATCH_IDLE &&
      gnaw_is_origin_enabled(state, GNAW_FROM_BYTE_PATCH) &&
      gnaw_one_in(&state->context.random, gnaw_is_search_stalled(state) ? 8 : 32))
    gnaw_start_patch_stage(&stages->patch, parent, gnaw_one_in(&state->context.random, 2));
  return gnaw_write_havoc_input(&stages->havoc, state, candidate);
}

bool gnaw_write_byte_input(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state,
                           struct gnaw_candidate *candidate) {
  if (!stages->has_byte_draw || stages->typed_balance > 0 ||
      (stages->has_other_draws && state->execution_count < GNAW_INITIAL_EXECUTIONS))
    return false;
  bool has_havoc = gnaw_is_origin_enabled(state, GNAW_FROM_HAVOC);
  bool is_havoc_due = has_havoc && stages->havoc_balance > 0;
  if (!(!is_havoc_due && write_deterministic_input(stages, state, candidate)) &&
      !(has_havoc && write_random_input(stages, state, candidate)))
    return false;
  if (candidate->cmp_mode == GNAW_CMP_OFF &&
      (candidate->origin == GNAW_FROM_HAVOC || candidate->origin == GNAW_FROM_BYTE_PATCH))
    gnaw_plan_checksum_repair(&stages->checksum, state, candidate);
  return true;
}

static float get_success_rate(struct gnaw_stage_group group) {
  return (group.find_count + 1) / (group.cost + 1e5F);
}

static void update_typed_odds(struct gnaw_byte_stages *stages,
                              const struct gnaw_fuzzer_state *state) {
  bool is_small = gnaw_is_small_program(state);
  float prior = stages->has_other_draws ? (is_small ? 2.0F : 0.25F) : (is_small ? 0.5F : 1.0F / 64);
  float ratio = get_success_rate(stages->typed_group) / get_success_rate(stages->byte_group);
  stages->typed_odds = prior * GNAW_MIN(GNAW_MAX(ratio, 0.25F), is_small ? 4.0F : 2.0F);
  /* Only the typed stages pursue scores and states. */
  if (state->observers->user.has_records) stages->typed_odds = GNAW_MAX(stages->typed_odds, 1);
  for (int i = 0; i < 2; i++) {
    struct gnaw_stage_group *group = i == 0 ? &stages->typed_group : &stages->byte_group;
    *group =
        (struct gnaw_stage_group){group->cost * 0.995F + 1, group->find_count * 0.995F + 1e-6F};
  }
}

static void charge_execution(struct gnaw_byte_stages *stages,
                             const struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  unsigned origin = last->candidate.origin;
  if (origin <= GNAW_FROM_IMPORT) return;
  /* Recording distances doubles the time of a comparison, and logging one multiplies it. */
  bool is_typed = !gnaw_is_byte_origin(origin);
  int64_t cost = (is_typed ? 2 : 1) * (int64_t)last->cost +
                 4 * (int64_t)state->observers->cmp.logged_call_count;
  struct gnaw_stage_group *group = is_typed ? &stages->typed_group : &stages->byte_group;
  group->cost += (float)cost;
  if (last->feedback.has_new_edge) group->find_count++;
  stages->typed_balance += (float)cost * (is_typed ? -1 : stages->typed_odds);
  stages->typed_balance = GNAW_MAX(stages->typed_balance, -(float)MAX_SAVED_COST * 64);
  if (is_typed || origin == GNAW_FROM_CHECKSUM) return;
  /* Havoc gets at least a third of the cost. */
  stages->havoc_balance += origin == GNAW_FROM_HAVOC ? -2 * cost : cost;
  stages->havoc_balance = GNAW_MAX(stages->havoc_balance, -MAX_SAVED_COST);
}

static void enqueue_for_patching(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state,
                                 struct gnaw_corpus_entry *entry) {
  if (gnaw_is_origin_enabled(state, GNAW_FROM_BYTE_PATCH))
    GNAW_PUSH(&stages->patch.queue, gnaw_retain_entry(entry));
}

static void add_byte_entry(struct gnaw_byte_stages *stages, struct gnaw_fuzzer_state *state,
                           struct gnaw_corpus_entry *entry) {
  bool is_first = !stages->has_byte_draw;
  stages->has_byte_draw = true;
  for (uint32_t i = 0; i < entry->trace.draw_count && !stages->has_other_draws; i++)
    stages->has_other_draws =
        &entry->trace.draws[i] != entry->byte_draw && gnaw_is_mutable_draw(&entry->trace.draws[i]);
  if (is_first) update_typed_odds(stages, state);
  if (entry->new_edge_count == 0) return;
  if (gnaw_is_origin_enabled(state, GNAW_FROM_BYTE_TRIM))
    GNAW_PUSH(&stages->trim.queue, gnaw_retain_entry(entry));
  else
    enqueue_for_patching(stages, state, entry);
}

void gnaw_observe_for_byte_stages(struct gnaw_byte_stages *stages,
                                  struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  if (last->entry && last->entry->byte_draw && last->entry->feature_count > 0)
    add_byte_entry(stages, state, last->entry);
  if (!stages->has_byte_draw) return;
  charge_execution(stages, state);
  if (state->execution_count % SHARE_UPDATE_PERIOD == 0) update_typed_odds(stages, state);
  switch (last->candidate.origin) {
  case GNAW_FROM_HAVOC: gnaw_observe_havoc_input(&stages->havoc, state); break;
  case GNAW_FROM_CHECKSUM: gnaw_observe_checksum_input(&stages->checksum, state); break;
  case GNAW_FROM_COLORIZATION:
  case GNAW_FROM_BYTE_PATCH: gnaw_observe_patch_input(&stages->patch, state); break;
  case GNAW_FROM_BYTE_TRIM: {
    struct gnaw_corpus_entry *trimmed = gnaw_observe_trim_input(&stages->trim, state);
    if (!trimmed) break;

    enqueue_for_patching(stages, state, trimmed);
    gnaw_release_entry(&state->corpus, trimmed);
    break;
  }
  default: break;
  }
}
