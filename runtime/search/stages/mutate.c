#include "search/stages/mutate.h"

/* Selection can cost as much as a small property, so with no recent find a parent is reused. */
constexpr uint64_t PARENT_REUSE_COUNT = 8;

void gnaw_init_mutate_stage(struct gnaw_mutate_stage *stage,
                            const struct gnaw_fuzzer_state *state) {
  gnaw_init_mutator_weights(&stage->weights,
                            (uint32_t)(state->disabled_origins >> GNAW_FROM_MUTATOR));
}

void gnaw_free_mutate_stage(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state) {
  gnaw_release_entry(&state->corpus, stage->entry);
  gnaw_release_entry(&state->corpus, stage->donor_entry);
  stage->entry = stage->donor_entry = nullptr;
}

bool gnaw_write_sorted_input(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state,
                             struct gnaw_candidate *candidate) {
  const struct gnaw_execution *last = &state->last;
  if (last->is_valid || last->candidate.origin < GNAW_FROM_MUTATOR ||
      last->candidate.origin == GNAW_FROM_MUTATOR + GNAW_SORT ||
      gnaw_get_random_below(&state->context.random, 65536) > 8 * stage->sort_success_rate + 1024 ||
      !gnaw_write_mutant(state, GNAW_SORT, last->trace, candidate))
    return false;
  candidate->is_walk_step = last->candidate.is_walk_step;
  return stage->is_sorting = true;
}

static uint64_t score_recent_entry(const struct gnaw_corpus_entry *entry) {
  uint64_t size = 64 + entry->trace.draw_count + entry->trace.choices_size / 64;
  return (entry->fuzz_count + UINT64_C(4)) * size * (entry->is_valid ? 1 : 8);
}

static struct gnaw_corpus_entry *select_recent_entry(struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  uint32_t count = gnaw_count_recent_entries(&state->corpus);
  if (gnaw_one_in(random, 2)) count = GNAW_MIN(count, 8);
  struct gnaw_corpus_entry *best = nullptr;
  for (int i = 0; count > 0 && i < 3; i++) {
    struct gnaw_corpus_entry *entry =
        gnaw_get_recent_entry(&state->corpus, gnaw_get_random_below(random, count));
    if (!best || score_recent_entry(entry) < score_recent_entry(best)) best = entry;
  }
  return best;
}

static struct gnaw_corpus_entry *select_rare_edge_entry(struct gnaw_fuzzer_state *state) {
  struct gnaw_covered_edge *edge =
      gnaw_select_rare_edge(&state->scheduler, &state->context.random, 8);
  if (!edge) return nullptr;
  edge->selection_count++;
  return gnaw_select_edge_input(edge, &state->context.random);
}

static void select_parent(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  stage->favored = nullptr;
  stage->is_walking = false;
  if (state->favored.scores && !gnaw_one_in(random, 4)) {
    stage->favored = gnaw_select_scored_input(&state->favored, random);
  } else if (gnaw_are_discards_common(state) && gnaw_one_in(random, 2)) {
    stage->favored = gnaw_get_walk_input(&state->favored, state->execution_count);
    stage->is_walking = stage->favored != nullptr;
  }
  if (stage->favored) return;
  uint64_t bits = gnaw_get_random_bits(random);
  unsigned source = bits & 15;
  /* Mutating the last execution stacks mutations, and walks among the valid inputs. */
  const struct gnaw_trace *last = state->last.trace;
  if (source < 2 && state->last.is_valid &&
      last->draw_count + last->choices_size / 16 < 64 + (bits >> 54))
    return;
  /* In a large program the favored inputs cover few of the edges. */
  bool is_large = state->scheduler.covered.count > 8 * GNAW_MAX_FAVORED;
  if (source < (is_large ? 8 : 14) &&
      (stage->favored = gnaw_select_favored(&state->favored, random)))
    return;
  struct gnaw_corpus_entry *entry =
      is_large && source != 14 ? select_rare_edge_entry(state) : nullptr;
  if (!entry) entry = select_recent_entry(state);
  if (entry) stage->entry = gnaw_retain_entry(entry);
}

static void select_donor(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state) {
  struct gnaw_random *random = &state->context.random;
  uint32_t recent_count = gnaw_count_recent_entries(&state->corpus);
  stage->donor = nullptr;
  if (state->execution_count % 2 && state->favored.count > 0) {
    stage->donor =
        &state->favored.inputs[gnaw_get_random_below(random, state->favored.count)].trace;
  } else if (recent_count > 0) {
    stage->donor_entry = gnaw_retain_entry(
        gnaw_get_recent_entry(&state->corpus, gnaw_get_random_below(random, recent_count)));
    stage->donor = &stage->donor_entry->trace;
  }
}

struct gnaw_favored_input *gnaw_select_mutation_parent(struct gnaw_mutate_stage *stage,
                                                       struct gnaw_fuzzer_state *state) {
  if (!gnaw_is_search_stalled(state) || state->execution_count % PARENT_REUSE_COUNT == 0 ||
      gnaw_are_discards_common(state) || state->last.candidate.origin < GNAW_FROM_MUTATOR) {
    gnaw_free_mutate_stage(stage, state);
    select_donor(stage, state);
    select_parent(stage, state);
  }
  if (stage->favored) gnaw_refresh_favored_penalty(stage->favored, &state->observers->cmp.log);
  state->context.donor = stage->donor;
  return stage->favored;
}

void gnaw_write_mutated_input(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state,
                              struct gnaw_candidate *candidate) {
  struct gnaw_favored_input *favored = stage->favored;
  /* A favored input is trimmed first, so that later mutations hit the draws that matter. */
  if (favored && gnaw_write_limited_mutant(state, GNAW_TRIM, &favored->trace,
                                           &favored->remaining_trims, candidate))
    return;
  if (favored) favored->fuzz_count++;
  if (stage->entry) stage->entry->fuzz_count++;
  state->mutation.parent = favored        ? &favored->trace
                           : stage->entry ? &stage->entry->trace
                                          : state->last.trace;
  state->mutation.out = candidate->out;
  unsigned index = gnaw_apply_weighted_mutator(&stage->weights, &state->mutation);
  gnaw_accept_mutant(state, index, candidate);
  candidate->is_walk_step = stage->is_walking && index != GNAW_GENERATE;
}

void gnaw_observe_for_mutation(struct gnaw_mutate_stage *stage, struct gnaw_fuzzer_state *state) {
  const struct gnaw_execution *last = &state->last;
  if (stage->is_sorting)
    stage->sort_success_rate += (last->is_valid ? 65536 / 64 : 0) - stage->sort_success_rate / 64;
  stage->is_sorting = false;
  if (last->candidate.origin >= GNAW_FROM_MUTATOR + GNAW_GENERATE)
    gnaw_count_weighted_try(&stage->weights, last->candidate.origin - GNAW_FROM_MUTATOR,
                            state->last_find == state->execution_count);
}
