#include "shrinker/shrinker.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/explain.h"
#include "shrinker/passes/branches.h"
#include "shrinker/passes/bulk_values.h"
#include "shrinker/passes/canonical_values.h"
#include "shrinker/passes/custom_mutator.h"
#include "shrinker/passes/decimal_numbers.h"
#include "shrinker/passes/deletion.h"
#include "shrinker/passes/doubles.h"
#include "shrinker/passes/enumerate_smaller.h"
#include "shrinker/passes/fault_index.h"
#include "shrinker/passes/long_sequences.h"
#include "shrinker/passes/merging.h"
#include "shrinker/passes/minimization.h"
#include "shrinker/passes/nested_sequences.h"
#include "shrinker/passes/non_monotonic.h"
#include "shrinker/passes/random_walk.h"
#include "shrinker/passes/redistribution.h"
#include "shrinker/passes/reordering.h"
#include "shrinker/passes/schedule.h"
#include "shrinker/passes/structured_strings.h"
#include "shrinker/passes/subtrees.h"
#include "shrinker/passes/tokens.h"
#include "shrinker/result_cache.h"
#include "shrinker/tokenizer.h"

#include <stdlib.h>

constexpr unsigned MAX_PLATEAU_ROUNDS = 3;
constexpr unsigned MAX_PLATEAU_FALLBACKS = 8;

static bool run_main_passes(struct gnaw_shrinker *shrinker);

/* Runs the main passes with each edit repeated in all duplicates of its range. */
static void shrink_duplicates(struct gnaw_shrinker *shrinker) {
  gnaw_find_duplicates(shrinker);
  if (shrinker->duplicates.count == 0) return;
  shrinker->applies_to_duplicates = true;
  run_main_passes(shrinker);
  shrinker->applies_to_duplicates = false;
}

const struct gnaw_pass gnaw_passes[] = {
    {"join_all_sequences", gnaw_join_all_sequences, GNAW_PASS_INITIAL},
    {"zero_all_integers", gnaw_zero_all_integers, GNAW_PASS_INITIAL},
    {"trim_sequences", gnaw_trim_sequences, GNAW_PASS_INITIAL},

    {"shrink_structured_strings", gnaw_shrink_structured_strings, GNAW_PASS_MAIN},
    {"apply_custom_mutator", gnaw_apply_custom_mutator, GNAW_PASS_MAIN},
    {"pass_to_child", gnaw_pass_to_child, GNAW_PASS_MAIN},
    {"delete_categories", gnaw_delete_categories, GNAW_PASS_MAIN},
    {"round_fractions", gnaw_round_fractions, GNAW_PASS_MAIN},
    {"canonicalize_values", gnaw_canonicalize_values, GNAW_PASS_MAIN},
    {"zero_values", gnaw_zero_values, GNAW_PASS_MAIN},
    {"compress_ranks", gnaw_compress_ranks, GNAW_PASS_MAIN},
    {"fill_with_maximum", gnaw_fill_with_maximum, GNAW_PASS_MAIN},
    {"delete_elements", gnaw_delete_elements, GNAW_PASS_MAIN},
    {"join_sequences", gnaw_join_sequences, GNAW_PASS_MAIN},
    {"prune_branches", gnaw_prune_branches, GNAW_PASS_MAIN},
    {"minimize_jointly", gnaw_minimize_jointly, GNAW_PASS_MAIN},
    {"minimize_values", gnaw_minimize_values, GNAW_PASS_MAIN},
    {"simplify_doubles", gnaw_simplify_doubles, GNAW_PASS_MAIN},
    {"sort_elements", gnaw_sort_elements, GNAW_PASS_MAIN},
    {"extrapolate_change", gnaw_extrapolate_change, GNAW_PASS_MAIN},

    {"shrink_duplicates", shrink_duplicates, GNAW_PASS_FALLBACK},
    {"delete_and_decrement", gnaw_delete_and_decrement, GNAW_PASS_FALLBACK},
    {"shift_fault_index", gnaw_shift_fault_index, GNAW_PASS_FALLBACK},
    {"delete_in_two_sequences", gnaw_delete_in_two_sequences, GNAW_PASS_FALLBACK},
    {"switch_branches", gnaw_switch_branches, GNAW_PASS_FALLBACK},
    {"minimize_with_dependents", gnaw_minimize_with_dependents, GNAW_PASS_FALLBACK},
    {"minimize_decimal_numbers", gnaw_minimize_decimal_numbers, GNAW_PASS_FALLBACK},
    {"negate_values", gnaw_negate_values, GNAW_PASS_FALLBACK},
    {"merge_elements", gnaw_merge_elements, GNAW_PASS_FALLBACK},
    {"redistribute_values", gnaw_redistribute_values, GNAW_PASS_FALLBACK},
    {"redistribute_doubles", gnaw_redistribute_doubles, GNAW_PASS_FALLBACK},
    {"delete_runs", gnaw_delete_runs, GNAW_PASS_FALLBACK},
    {"reduce_tokens", gnaw_reduce_tokens, GNAW_PASS_FALLBACK},
    {"pass_to_descendant", gnaw_pass_to_descendant, GNAW_PASS_FALLBACK},
    {"move_between_sequences", gnaw_move_between_sequences, GNAW_PASS_FALLBACK},
    {"swap_ranges", gnaw_swap_ranges, GNAW_PASS_FALLBACK},
    {"search_non_monotonic", gnaw_search_non_monotonic, GNAW_PASS_FALLBACK},
    {"compensate_values", gnaw_compensate_values, GNAW_PASS_FALLBACK},
    {"replace_references", gnaw_replace_references, GNAW_PASS_FALLBACK},
    {"minimize_schedule", gnaw_minimize_schedule, GNAW_PASS_FALLBACK},
    {"enumerate_smaller", gnaw_enumerate_smaller, GNAW_PASS_FALLBACK},

    {"walk_randomly", gnaw_walk_randomly, GNAW_PASS_RANDOM_WALK},
    {},
};

constexpr unsigned PASS_COUNT = GNAW_ARRAY_LENGTH(gnaw_passes) - 1;
static_assert(PASS_COUNT <= 64, "skipped_passes has a bit for each");

static bool run_pass(struct gnaw_shrinker *shrinker, unsigned index, enum gnaw_pass_stage stage) {
  if (gnaw_passes[index].stage != stage || (shrinker->skipped_passes >> index & 1) ||
      !gnaw_can_continue(shrinker))
    return false;
  uint64_t round = shrinker->round;
  gnaw_passes[index].run(shrinker);
  gnaw_update_base(shrinker);
  return shrinker->round != round;
}

/* Returns whether a pass of `stage` had a candidate accepted. */
static bool run_stage(struct gnaw_shrinker *shrinker, enum gnaw_pass_stage stage) {
  bool is_accepted = false;
  for (unsigned i = 0; i < PASS_COUNT; i++) is_accepted |= run_pass(shrinker, i, stage);
  return is_accepted;
}

/* Runs the fallback passes in cyclic order from index `first`, until one succeeds. Returns the
 * index after it, or 0 if none did. */
static unsigned run_fallback_passes(struct gnaw_shrinker *shrinker, unsigned first) {
  for (unsigned i = first; i < first + PASS_COUNT; i++)
    if (run_pass(shrinker, i % PASS_COUNT, GNAW_PASS_FALLBACK)) return i % PASS_COUNT + 1;
  return 0;
}

/* Returns true at a fixed point. Returns false after MAX_PLATEAU_ROUNDS rounds that do not shorten
 * the case, since values that constrain each other may improve slightly in every round. */
static bool run_main_passes(struct gnaw_shrinker *shrinker) {
  for (unsigned plateau_rounds = 0; plateau_rounds < MAX_PLATEAU_ROUNDS;) {
    uint32_t size = shrinker->base.choices_size;
    if (!run_stage(shrinker, GNAW_PASS_MAIN)) return true;
    plateau_rounds = shrinker->base.choices_size < size ? 0 : plateau_rounds + 1;
  }
  return false;
}

static void run_all_stages(struct gnaw_shrinker *shrinker) {
  run_stage(shrinker, GNAW_PASS_INITIAL);
  for (unsigned next = 0, plateau_fallbacks = 0;;) {
    uint32_t size = shrinker->base.choices_size;
    bool is_fixed_point = run_main_passes(shrinker);
    /* A fallback pass that keeps making small improvements must not starve the later ones. */
    next = run_fallback_passes(shrinker, plateau_fallbacks < MAX_PLATEAU_FALLBACKS ? 0 : next);
    plateau_fallbacks = shrinker->base.choices_size < size ? 0 : plateau_fallbacks + 1;
    if (next > 0 || !is_fixed_point) continue;
    uint64_t step_count = shrinker->step_count;
    run_stage(shrinker, GNAW_PASS_RANDOM_WALK);
    if (step_count == shrinker->step_count) return;
  }
}

static void free_shrinker(struct gnaw_shrinker *shrinker) {
  gnaw_free_trace(&shrinker->base);
  gnaw_free_trace(&shrinker->previous_base);
  gnaw_free_structure(&shrinker->structure);
  gnaw_free_result_cache(&shrinker->cache);
  gnaw_free_buffer(&shrinker->replacements);
  gnaw_free_buffer(&shrinker->candidate);
  free(shrinker->scalars.items);
  free(shrinker->unsampled_ranges.items);
  free(shrinker->edits.items);
  free(shrinker->resizes.items);
  free(shrinker->duplicates.items);
  gnaw_free_hash_map(&shrinker->site_info);
  gnaw_free_hash_map(&shrinker->words);
}

struct gnaw_shrink_result gnaw_shrink_without(struct gnaw_trace *best,
                                              const struct gnaw_oracle *oracle, bool explain,
                                              uint64_t skipped_passes) {
  struct gnaw_shrinker shrinker = {.oracle = oracle,
                                   .best = best,
                                   .latest = best,
                                   .has_improvement = true,
                                   .skipped_passes = skipped_passes};
  gnaw_add_cached_result(&shrinker.cache, gnaw_get_choices(best), GNAW_ORACLE_SAME_BUG, best);
  gnaw_update_base(&shrinker);
  gnaw_learn_words(&shrinker.words, best);
  run_all_stages(&shrinker);
  bool is_cut_short = shrinker.is_cut_short;
  if (explain && !is_cut_short) gnaw_mark_free_values(&shrinker);

  free_shrinker(&shrinker);
  return (struct gnaw_shrink_result){shrinker.execution_count, shrinker.step_count, is_cut_short};
}

struct gnaw_shrink_result gnaw_shrink(struct gnaw_trace *best, const struct gnaw_oracle *oracle,
                                      bool explain) {
  return gnaw_shrink_without(best, oracle, explain, 0);
}
