#include "search/stages/swarm.h"

/* Small cases come first, which find the simplest bugs and show the order of draws. */
constexpr uint64_t FIRST_SWARM_EXECUTION = 20;
/* Up to this execution, cases that are not interesting also count toward the weight. */
constexpr uint64_t LAST_SAMPLED_EXECUTION = 64;

constexpr uint32_t MIN_LIST_LENGTH = 8;
constexpr uint32_t MIN_TREE_DRAWS = 24;
/* Mutation does better on a tree, in which a subtree means the same wherever it is. */
constexpr float LIST_WEIGHT = 1;
constexpr float TREE_WEIGHT = 0.125F;

/* At a weight of 1, the initial balance pays for about 60 cases of 100 steps. The stage then earns
 * SWARM_ODDS for each unit of cost that the other typed stages spend. */
constexpr float INITIAL_BALANCE = 400'000;
constexpr float SWARM_ODDS = 0.75F;
/* Where most generated cases are discarded, mutation does better. */
constexpr float DISCARD_COST_FACTOR = 8;

void gnaw_free_swarm_stage(struct gnaw_swarm_stage *stage) {
  gnaw_free_profile_table(&stage->profiles);
}

bool gnaw_write_swarm_input(struct gnaw_swarm_stage *stage, struct gnaw_fuzzer_state *state,
                            bool can_use_provider, struct gnaw_candidate *candidate) {
  if (stage->balance <= 0 || !gnaw_is_origin_enabled(state, GNAW_FROM_SWARM) ||
      state->execution_count < FIRST_SWARM_EXECUTION)
    return false;
  struct gnaw_random_provider *provider = state->mutation.provider;
  gnaw_start_generating(state->mutation.model, GNAW_DEFAULT_CASE_SIZE);
  gnaw_select_profile(&stage->profiles, &state->context.random, &provider->profile);
  provider->prefers_long_lists = true;
  if (can_use_provider)
    candidate->provider = &provider->base;
  else
    gnaw_generate_case(state->mutation.model, &candidate->out);
  candidate->origin = GNAW_FROM_SWARM;
  return true;
}

static float get_case_weight(struct gnaw_fuzzer_state *state, const struct gnaw_trace *trace) {
  if (trace->draw_count <= MIN_LIST_LENGTH) return 0;
  const struct gnaw_structure *structure =
      gnaw_get_cached_structure(&state->mutation.donor_cache, trace);
  for (size_t i = 0; i < structure->sequences.count; i++) {
    const struct gnaw_sequence *list = &structure->sequences.items[i];
    if (list->kind != GNAW_SEQUENCE_STRING && !list->is_recursive && list->count >= MIN_LIST_LENGTH)
      return LIST_WEIGHT;
  }
  return trace->draw_count >= MIN_TREE_DRAWS ? TREE_WEIGHT : 0;
}

/* In the units of cost.h, with the work of the search itself. */
static float get_total_cost(const struct gnaw_fuzzer_state *state) {
  return (float)state->last.cost + 8 * (float)state->last.trace->draw_count +
         3 * (float)state->observers->cmp.logged_call_count;
}

void gnaw_observe_for_swarm(struct gnaw_swarm_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_execution *last = &state->last;
  const struct gnaw_edge_observer *edges = &state->observers->edges;
  unsigned origin = last->candidate.origin;
  if (gnaw_is_byte_origin(origin)) return;
  bool is_generated = origin == GNAW_FROM_SWARM || origin == GNAW_FROM_PROVIDER ||
                      origin == GNAW_FROM_MUTATOR + GNAW_GENERATE;
  if (stage->weight < LIST_WEIGHT &&
      (last->feedback.is_interesting || state->execution_count <= LAST_SAMPLED_EXECUTION)) {
    float weight = get_case_weight(state, last->trace);
    if (weight > stage->weight) {
      stage->balance = weight * INITIAL_BALANCE;
      stage->weight = weight;
    }
  }
  if (stage->weight == 0) return;
  const struct gnaw_random_provider *provider = state->mutation.provider;
  if (is_generated && last->is_valid && provider->size <= GNAW_DEFAULT_CASE_SIZE) {
    gnaw_list_result_hits(&state->feedback, edges, &last->feedback);
    gnaw_record_profile(&stage->profiles, &provider->profile, edges, last->feedback.hits,
                        last->feedback.hit_count);
  }
  if (origin == GNAW_FROM_SWARM)
    stage->balance -= get_total_cost(state) * (last->is_valid ? 1 : DISCARD_COST_FACTOR);
  else if (origin > GNAW_FROM_IMPORT)
    stage->balance += get_total_cost(state) * stage->weight * SWARM_ODDS;
}
