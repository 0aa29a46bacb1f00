/* Sampling comes first. Each trial varies several candidate draws at once. If the case still fails,
 * they all remain; otherwise bisection finds the draw that changed the result. Then, for the
 * remaining draws with few values, every combination is executed. Only that proves a value free. */
#include "shrinker/explain.h"

#include "base/bits.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/result_cache.h"
#include "shrinker/site_info.h"
#include "trace/successor.h"

#include <stdlib.h>

constexpr unsigned JOINT_TRIALS = 5;
constexpr unsigned MAX_COPIED_VALUES = 8;
constexpr unsigned MAX_FULLY_SAMPLED_VALUES = 16;
constexpr unsigned MAX_SAMPLED_STRING_LENGTH = 64;
constexpr unsigned SAMPLING_BUDGET = 400;
constexpr unsigned MAX_COMBINATIONS = 256;
constexpr unsigned MAX_PARTIAL_COMBINATIONS = 16;

struct sampling {
  gnaw_index_vector draws;  /* GNAW_NO_INDEX for one that changed the result */
  gnaw_index_vector varied; /* indexes in `draws`, for this trial */
  bool *has_other_failure;  /* for each draw of the base: a different value of it has failed */
  unsigned trial;
  const struct gnaw_draw *donor; /* whose value they all take in this trial, or nullptr */
  uint64_t max_execution_count;
};

static uint64_t sample_number(const struct gnaw_trace *trace, size_t index, unsigned trial) {
  const struct gnaw_draw *draw = &trace->draws[index];
  uint64_t value = draw->value, count = gnaw_count_values(draw, nullptr), steps = 1;
  uint64_t random_bits = gnaw_hash_pair(index, trial);
  if (count <= MAX_FULLY_SAMPLED_VALUES) {
    steps = 1 + (trial + index) % (count - 1);
  } else if (trial > 0 && trial % JOINT_TRIALS <= 2 && trial < 2 * JOINT_TRIALS) {
    value = (trial + index) % 2 ? draw->max : draw->min;
  } else if (trial == 3 && (draw->flags & GNAW_WITH_NAN)) {
    value = gnaw_normalize_bits(draw, UINT64_MAX);
  } else if (trial % 2) {
    steps = 1 + random_bits % 8;
  } else if (trial > 0) {
    value = gnaw_normalize_bits(draw, random_bits);
  }
  if (value != draw->value) return value;
  if (trial > 0 && count > MAX_FULLY_SAMPLED_VALUES && steps == 1)
    value = gnaw_normalize_bits(draw, random_bits);
  if (value != draw->value) return value;
  while (steps-- > 0 && gnaw_advance_number(draw, &value)) continue;
  return value;
}

static void replace_with_sampled_string(struct gnaw_shrinker *shrinker, size_t index,
                                        unsigned trial) {
  const struct gnaw_draw *draw = &shrinker->base.draws[index];
  const char *alphabet = gnaw_get_draw_text(&shrinker->base, draw);
  struct gnaw_random random = {gnaw_hash_pair(index, trial)};
  uint64_t max_extra = GNAW_MIN(draw->max - draw->min, MAX_SAMPLED_STRING_LENGTH);
  size_t size =
      (size_t)(draw->min + (trial == 0   ? max_extra > 0
                            : trial == 1 ? max_extra
                                         : gnaw_get_random_below(&random, max_extra + 1)));
  uint8_t *content = gnaw_allocate(size, 1);
  uint32_t characters = GNAW_MIN(gnaw_count_characters(draw->kind, alphabet), 255);
  for (size_t i = 0; i < size; i++)
    content[i] = (uint8_t)gnaw_get_character_by_rank(
        draw->kind, alphabet, (uint32_t)gnaw_get_random_below(&random, characters));
  size_t from = draw->offset + GNAW_SIZE_PREFIX;
  gnaw_replace_substring(shrinker, index, from, from + (size_t)draw->value,
                         (struct gnaw_slice){content, size});
  free(content);
}

static bool has_base_sites(const struct gnaw_shrinker *shrinker) {
  const struct gnaw_trace *trace = shrinker->last_trace, *base = &shrinker->base;
  if (trace->draw_count != base->draw_count) return false;
  for (size_t i = 0; i < base->draw_count; i++)
    if (trace->draws[i].site != base->draws[i].site) return false;
  return true;
}

static bool has_draw_changed(const struct gnaw_shrinker *shrinker, size_t index) {
  const struct gnaw_trace *trace = shrinker->last_trace, *base = &shrinker->base;
  return gnaw_compare_draws(trace, &trace->draws[index], base, &base->draws[index]) != 0;
}

/* Whether the bug remains, and no other draw changes, when the first `count` of `varied` change. */
static bool try_sample(struct gnaw_shrinker *shrinker, struct sampling *sampling, size_t count) {
  for (size_t i = 0; i < count; i++) {
    uint32_t draw = sampling->draws.items[sampling->varied.items[i]];
    if (draw == GNAW_NO_INDEX) continue;
    if (sampling->donor)
      gnaw_replace_draws(shrinker, draw, draw + 1,
                         (struct gnaw_slice){shrinker->base.choices + sampling->donor->offset,
                                             gnaw_get_draw_width(sampling->donor)});
    else if (gnaw_is_string(&shrinker->base.draws[draw]))
      replace_with_sampled_string(shrinker, draw, sampling->trial);
    else
      gnaw_replace_number(shrinker, draw, sample_number(&shrinker->base, draw, sampling->trial));
  }
  if (shrinker->edits.count == 0) return true;
  gnaw_try_candidate(shrinker);
  if (shrinker->last_result != GNAW_ORACLE_SAME_BUG) return false;
  if (!shrinker->last_trace) return true;
  if (!has_base_sites(shrinker)) return false;
  size_t side_effect_count = 0;
  for (size_t i = 0; i < shrinker->base.draw_count; i++)
    side_effect_count += has_draw_changed(shrinker, i);
  for (size_t i = 0; i < count; i++) {
    uint32_t draw = sampling->draws.items[sampling->varied.items[i]];
    if (draw == GNAW_NO_INDEX || !has_draw_changed(shrinker, draw)) continue;
    sampling->has_other_failure[draw] = true;
    side_effect_count--;
  }
  return side_effect_count == 0;
}

static void run_trial(struct gnaw_shrinker *shrinker, struct sampling *sampling) {
  size_t count = sampling->varied.count, checked_count = 0;
  /* While draws keep changing the result, they are checked one at a time. */
  for (size_t stride = sampling->trial == 0 && count <= 4 ? 1 : count; checked_count < count;) {
    size_t end = GNAW_MIN(count, checked_count + stride);
    if (shrinker->execution_count < sampling->max_execution_count &&
        try_sample(shrinker, sampling, end)) {
      checked_count = end;
      stride *= 2;
    } else if (end - checked_count == 1) {
      sampling->draws.items[sampling->varied.items[checked_count++]] = GNAW_NO_INDEX;
    } else {
      stride = (end - checked_count) / 2;
    }
  }
}

/* A free value has been shrunk to its simplest. */
static bool may_be_free(const struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw) {
  const char *alphabet = gnaw_get_draw_text(&shrinker->base, draw);
  if (draw->kind == GNAW_CONTINUE || (draw->flags & GNAW_OBJECT_ID) ||
      gnaw_is_branch_choice(shrinker, draw) || gnaw_count_values(draw, alphabet) < 2)
    return false;
  if (!gnaw_is_string(draw)) return draw->value == gnaw_get_simplest(draw);
  if (gnaw_get_string_operations(&shrinker->base, draw)) return false;
  if (draw->flags & GNAW_HAS_NORMALIZER) return draw->value == draw->min;
  struct gnaw_slice content = gnaw_get_draw_content(&shrinker->base, draw);
  for (size_t i = 0; i < content.size; i++)
    if (content.data[i] != gnaw_get_character_by_rank(draw->kind, alphabet, 0)) return false;
  return content.size == draw->min;
}

/* Removes the rejected draws, and returns the number of joint trials that the others need. */
static unsigned compact_draws(const struct gnaw_shrinker *shrinker, struct sampling *sampling) {
  uint64_t trial_count = 0;
  size_t kept_count = 0;
  for (size_t i = 0; i < sampling->draws.count; i++) {
    uint32_t index = sampling->draws.items[i];
    if (index == GNAW_NO_INDEX) continue;
    const struct gnaw_draw *draw = &shrinker->base.draws[index];
    uint64_t count = gnaw_is_string(draw) ? UINT64_MAX : gnaw_count_values(draw, nullptr);
    trial_count =
        GNAW_MAX(trial_count, count <= MAX_FULLY_SAMPLED_VALUES ? count - 1 : JOINT_TRIALS);
    sampling->draws.items[kept_count++] = index;
  }
  sampling->draws.count = kept_count;
  return (unsigned)trial_count;
}

/* One change may mask another, so each draw is varied without each other one: it is varied in its
 * own half of the trials, and no such half is a subset of another. */
static void run_split_trials(struct gnaw_shrinker *shrinker, struct sampling *sampling) {
  unsigned trial_count = 2;
  for (size_t subset_count = 2; subset_count < sampling->draws.count; trial_count++)
    subset_count = subset_count * (trial_count + 1) / (trial_count / 2 + 1);
  for (unsigned bit = 0; bit < trial_count; bit++, sampling->trial++) {
    sampling->varied.count = 0;
    uint64_t subset = (UINT64_C(1) << trial_count / 2) - 1;
    for (uint32_t i = 0; i < sampling->draws.count; i++) {
      if (subset >> bit & 1) GNAW_PUSH(&sampling->varied, i);
      do subset++;
      while (gnaw_count_ones(subset) != trial_count / 2);
    }
    run_trial(shrinker, sampling);
  }
}

static bool can_copy(const struct gnaw_draw *draw, const struct gnaw_draw *donor) {
  if (draw->kind != donor->kind) return false;
  if (gnaw_is_string(draw)) return draw->min <= donor->value && donor->value <= draw->max;
  return draw->value != donor->value && gnaw_is_in_bounds(draw, donor->value);
}

/* Failures often depend on equality, so the draws take the other values of the case. */
static void run_copying_trials(struct gnaw_shrinker *shrinker, struct sampling *sampling) {
  const struct gnaw_trace *base = &shrinker->base;
  struct gnaw_hash_map copied = {};
  for (uint32_t index = 0; index < base->draw_count && copied.count < MAX_COPIED_VALUES; index++) {
    const struct gnaw_draw *donor = sampling->donor = &base->draws[index];
    uint64_t key =
        gnaw_hash_bytes(base->choices + donor->offset, gnaw_get_draw_width(donor)) + donor->kind;
    if (donor->kind < GNAW_INT || donor->value == 0 || gnaw_get_map_value(&copied, key)) continue;
    gnaw_set_map_value(&copied, key, 1);
    sampling->varied.count = 0;
    for (uint32_t i = 0; i < sampling->draws.count; i++)
      if (sampling->draws.items[i] != GNAW_NO_INDEX &&
          can_copy(&base->draws[sampling->draws.items[i]], donor))
        GNAW_PUSH(&sampling->varied, i);
    run_trial(shrinker, sampling);
  }
  sampling->donor = nullptr;
  gnaw_free_hash_map(&copied);
}

/* Whether the last candidate decoded exactly as written, with the base's bounds for `draws`. */
static bool is_exact_execution(const struct gnaw_shrinker *shrinker,
                               const gnaw_index_vector *draws) {
  const struct gnaw_trace *trace = shrinker->last_trace;
  if (!trace || !has_base_sites(shrinker) ||
      !gnaw_are_slices_equal(gnaw_get_choices(trace), gnaw_get_buffer_slice(&shrinker->candidate)))
    return false;
  for (size_t i = 0; i < draws->count; i++) {
    const struct gnaw_draw *actual = &trace->draws[draws->items[i]],
                           *expected = &shrinker->base.draws[draws->items[i]];
    if (actual->min != expected->min || actual->max != expected->max) return false;
  }
  return true;
}

/* Executes each of the `combination_count` combinations of values of `draws`. Returns the flag for
 * the last draw: GNAW_FREE_VALUE if all fail as the same bug, 0 if one does not, and
 * GNAW_SAMPLED_VALUE if one could not be checked. */
static uint8_t check_combinations(struct gnaw_shrinker *shrinker, const gnaw_index_vector *draws,
                                  uint64_t combination_count) {
  const struct gnaw_draw *last = &shrinker->base.draws[draws->items[draws->count - 1]];
  for (uint64_t combination = 0; combination < combination_count; combination++) {
    uint64_t digits = combination, value = 0;
    for (size_t i = 0; i < draws->count; i++) {
      const struct gnaw_draw *draw = &shrinker->base.draws[draws->items[i]];
      uint64_t count = draw->max - draw->min + 1;
      value = draw->min + digits % count;
      digits /= count;
      gnaw_replace_number(shrinker, draws->items[i], value);
    }
    gnaw_try_candidate(shrinker);
    if (shrinker->last_result != GNAW_ORACLE_SAME_BUG) return 0;
    /* Combinations with the last draw unchanged were checked before it was added. */
    if (value == last->value && !shrinker->last_trace) continue;
    if (!is_exact_execution(shrinker, draws)) return GNAW_SAMPLED_VALUE;
  }
  return GNAW_FREE_VALUE;
}

static uint64_t count_enumerable_values(const struct gnaw_draw *draw) {
  return draw->kind < GNAW_DOUBLE ? gnaw_count_values(draw, nullptr) : UINT64_MAX;
}

/* Each failing execution may cost a process, so the larger limit applies only if it covers all. */
static uint64_t choose_max_combinations(const struct gnaw_shrinker *shrinker,
                                        const struct sampling *sampling) {
  uint64_t quotient = shrinker->oracle->failures_are_slow ? 0 : MAX_COMBINATIONS;
  for (size_t i = 0; i < sampling->draws.count; i++)
    if (sampling->draws.items[i] != GNAW_NO_INDEX)
      quotient /= count_enumerable_values(&shrinker->base.draws[sampling->draws.items[i]]);
  return quotient > 0 ? MAX_COMBINATIONS : MAX_PARTIAL_COMBINATIONS;
}

static void set_free_value_flags(struct gnaw_shrinker *shrinker, const struct sampling *sampling) {
  gnaw_index_vector free_draws = {};
  uint64_t combination_count = 1;
  uint64_t max_combinations = choose_max_combinations(shrinker, sampling);
  uint64_t max_execution_count = shrinker->execution_count + max_combinations;
  for (size_t i = 0; i < sampling->draws.count && gnaw_can_continue(shrinker); i++) {
    uint32_t index = sampling->draws.items[i];
    if (index == GNAW_NO_INDEX || !sampling->has_other_failure[index]) continue;
    const struct gnaw_draw *draw = &shrinker->base.draws[index];
    uint64_t count = count_enumerable_values(draw);
    uint8_t flag = GNAW_SAMPLED_VALUE;
    if (count <= max_combinations / combination_count &&
        shrinker->execution_count < max_execution_count) {
      GNAW_PUSH(&free_draws, index);
      flag = check_combinations(shrinker, &free_draws, combination_count * count);
      if (flag == GNAW_FREE_VALUE)
        combination_count *= count;
      else
        free_draws.count--;
    }
    shrinker->best->draws[index].flags |= flag;
  }
  free(free_draws.items);
}

void gnaw_mark_free_values(struct gnaw_shrinker *shrinker) {
  struct sampling sampling = {.has_other_failure =
                                  gnaw_allocate(shrinker->base.draw_count, sizeof(bool)),
                              .max_execution_count = shrinker->execution_count + SAMPLING_BUDGET};
  /* `best` must not change, even if a trial is accepted. */
  struct gnaw_trace ignored = {};
  shrinker->latest = &ignored;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (may_be_free(shrinker, &shrinker->base.draws[i])) GNAW_PUSH(&sampling.draws, i);
  for (; sampling.trial < compact_draws(shrinker, &sampling); sampling.trial++) {
    sampling.varied.count = 0;
    for (uint32_t i = 0; i < sampling.draws.count; i++) GNAW_PUSH(&sampling.varied, i);
    run_trial(shrinker, &sampling);
  }
  if (sampling.draws.count > 1) run_split_trials(shrinker, &sampling);
  run_copying_trials(shrinker, &sampling);
  set_free_value_flags(shrinker, &sampling);
  shrinker->latest = shrinker->best;
  gnaw_free_trace(&ignored);
  free(sampling.has_other_failure);
  free(sampling.draws.items);
  free(sampling.varied.items);
}
