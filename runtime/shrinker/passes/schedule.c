/* Deleting a preemption or a call shifts the decisions that later preemptions count, so the
 * remaining ones are enumerated again. */
#include "shrinker/passes/schedule.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"

#include <stdlib.h>

constexpr uint32_t MAX_SCHEDULE_LENGTH = 16;
constexpr uint32_t MAX_SCHEDULED_DRAWS = 1024;
constexpr uint32_t MAX_SCHEDULE_CANDIDATES = 20000; /* in one run of the pass */
constexpr uint32_t SAMPLED_SCHEDULE_COUNT = 5000;
constexpr uint64_t SCHEDULE_BUDGET = 50000;   /* executions in all runs */
constexpr uint32_t PREEMPTION_DRAW_COUNT = 3; /* its flag and two numbers */

/* The values of the preemptions of a candidate, in the order of their lists. */
struct schedule_values {
  uint32_t count;
  uint32_t list_indexes[MAX_SCHEDULE_LENGTH];
  uint64_t numbers[2 * MAX_SCHEDULE_LENGTH];
};

struct schedule_search {
  struct gnaw_shrinker *shrinker;
  const struct gnaw_site *site; /* of the lists of preemptions */
  struct schedule_values original;
  uint64_t default_maximums[2]; /* for a candidate that has no trace */
  uint32_t remaining_candidates;
  /* The indexes of the base's draws that a candidate has besides its preemptions. */
  gnaw_index_vector kept_draws;
  uint32_t list_count;
  struct gnaw_byte_buffer choices;
};

static bool is_list_flag(const struct schedule_search *search, uint32_t index, bool value) {
  const struct gnaw_draw *draw = &search->shrinker->base.draws[index];
  return draw->site == search->site && draw->kind == GNAW_CONTINUE && draw->value == value;
}

/* Keeps the draws outside `pair`, and those between its ranges. The ranges are swapped. */
static void select_draws(struct schedule_search *search, struct gnaw_range_pair pair,
                         bool deletes_first_range) {
  const uint32_t ranges[][2] = {{0, pair.a},
                                {pair.c, pair.d},
                                {pair.b, pair.c},
                                {pair.a, deletes_first_range ? pair.a : pair.b},
                                {pair.d, search->shrinker->base.draw_count}};
  search->kept_draws.count = search->list_count = 0;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(ranges); i++) {
    for (uint32_t index = ranges[i][0]; index < ranges[i][1];) {
      bool is_preemption = is_list_flag(search, index, true);
      if (!is_preemption) GNAW_PUSH(&search->kept_draws, index);
      search->list_count += is_list_flag(search, index, false);
      index += is_preemption ? PREEMPTION_DRAW_COUNT : 1;
    }
  }
}

/* Executes the kept draws with `values`, and stores the recorded bound of each number. */
static void try_schedule(struct schedule_search *search, const struct schedule_values *values,
                         uint64_t *maximums) {
  struct gnaw_shrinker *shrinker = search->shrinker;
  struct gnaw_byte_buffer *choices = &search->choices;
  uint32_t flag_indexes[MAX_SCHEDULE_LENGTH], count = 0;
  gnaw_truncate_buffer(choices, 0);
  for (uint32_t i = 0, list_index = 0; i < search->kept_draws.count; i++) {
    uint32_t index = search->kept_draws.items[i];
    bool ends_list = is_list_flag(search, index, false);
    for (; ends_list && count < values->count && values->list_indexes[count] == list_index;
         count++) {
      flag_indexes[count] = i + PREEMPTION_DRAW_COUNT * count;
      gnaw_append_bytes(choices, "\1", 1);
      gnaw_append_bytes(choices, &values->numbers[2 * count], 2 * sizeof *values->numbers);
    }
    list_index += ends_list;
    struct gnaw_slice kept = gnaw_get_draw_choices(&shrinker->base, index, index + 1);
    gnaw_append_bytes(choices, kept.data, kept.size);
  }
  gnaw_replace_draws(shrinker, 0, shrinker->base.draw_count, gnaw_get_buffer_slice(choices));
  gnaw_try_candidate(shrinker);
  search->remaining_candidates--;
  const struct gnaw_trace *trace = shrinker->last_trace;
  for (uint32_t i = 0; i < 2 * count; i++) {
    uint32_t flag_index = flag_indexes[i / 2];
    if (!trace)
      maximums[i] = search->default_maximums[i % 2];
    else if (flag_index + 2 < trace->draw_count && trace->draws[flag_index].site == search->site)
      maximums[i] = trace->draws[flag_index + 1 + i % 2].max;
  }
}

static bool can_try_schedule(const struct schedule_search *search) {
  return search->remaining_candidates > 0 && !search->shrinker->has_improvement &&
         gnaw_can_continue(search->shrinker);
}

/* Tries every value of the preemptions [first, end), and keeps those of the others. */
static void enumerate_numbers(struct schedule_search *search, struct schedule_values values,
                              uint32_t first, uint32_t end) {
  for (uint32_t reset_index = 2 * first; can_try_schedule(search);) {
    for (uint32_t i = reset_index; i < 2 * end; i++) values.numbers[i] = 0;
    uint64_t maximums[2 * MAX_SCHEDULE_LENGTH] = {};
    try_schedule(search, &values, maximums);
    reset_index = 2 * end;
    while (reset_index > 2 * first && values.numbers[reset_index - 1] >= maximums[reset_index - 1])
      reset_index--;
    if (reset_index == 2 * first) return;
    values.numbers[reset_index - 1]++;
  }
}

/* Tries `count` preemptions in every distribution over the lists of the kept draws. */
static void enumerate_schedules(struct schedule_search *search, uint32_t count) {
  struct schedule_values values = {.count = count};
  while (can_try_schedule(search)) {
    enumerate_numbers(search, values, 0, count);
    uint32_t end = count;
    while (end > 0 && values.list_indexes[end - 1] + 1 >= search->list_count) end--;
    if (end == 0) return;
    uint32_t list_index = values.list_indexes[end - 1] + 1;
    for (uint32_t i = end - 1; i < count; i++) values.list_indexes[i] = list_index;
  }
}

/* Replaces each run of two or three adjacent preemptions by one. */
static void merge_preemptions(struct schedule_search *search) {
  const struct schedule_values *original = &search->original;
  select_draws(search, (struct gnaw_range_pair){}, false);
  for (uint32_t deleted_count = 1; deleted_count <= 2; deleted_count++) {
    for (uint32_t first = 0; first + deleted_count < original->count; first++) {
      struct schedule_values values = *original;
      values.count -= deleted_count;
      for (uint32_t i = first; i < values.count; i++) {
        values.list_indexes[i] = original->list_indexes[i + deleted_count];
        values.numbers[2 * i] = original->numbers[2 * (i + deleted_count)];
        values.numbers[2 * i + 1] = original->numbers[2 * (i + deleted_count) + 1];
      }
      enumerate_numbers(search, values, first, first + 1);
    }
  }
}

/* Tries random schedules of one preemption fewer, where there are too many to enumerate. */
static void sample_schedules(struct schedule_search *search) {
  struct gnaw_random *random = &search->shrinker->random;
  select_draws(search, (struct gnaw_range_pair){}, false);
  for (uint32_t i = 0; i < SAMPLED_SCHEDULE_COUNT && can_try_schedule(search); i++) {
    struct schedule_values values = search->original;
    uint64_t deleted_index = gnaw_get_random_below(random, values.count--),
             limit = gnaw_get_random_magnitude(random, search->default_maximums[0]) + 1;
    for (uint32_t k = 0; k < values.count; k++) {
      values.list_indexes[k] = search->original.list_indexes[k + (k >= deleted_index)];
      values.numbers[2 * k] = gnaw_get_random_below(random, limit);
      values.numbers[2 * k + 1] = gnaw_get_random_below(random, search->default_maximums[1] + 1);
    }
    try_schedule(search, &values, (uint64_t[2 * MAX_SCHEDULE_LENGTH]){});
  }
}

static bool is_other_repeat(const struct schedule_search *search,
                            const struct gnaw_sequence *sequence) {
  return sequence->kind == GNAW_SEQUENCE_FLAGGED_LOOP && sequence->site != search->site &&
         search->shrinker->base.draws[sequence->first].kind == GNAW_CONTINUE;
}

static bool has_preemption_list(const struct schedule_search *search,
                                const struct gnaw_sequence *sequence) {
  for (uint32_t i = sequence->first; i < sequence->end; i++)
    if (is_list_flag(search, i, false)) return is_other_repeat(search, sequence);
  return false;
}

/* Tries `count` preemptions with one or two adjacent elements of another repeat deleted. */
static void enumerate_after_deletions(struct schedule_search *search, uint32_t count) {
  const struct gnaw_structure *structure = &search->shrinker->structure;
  const struct gnaw_sequence *sequence;
  for (uint32_t length = 1; length <= 2; length++) {
    for (size_t i = 0; (sequence = gnaw_get_sequence(search->shrinker, i)); i++) {
      if (!is_other_repeat(search, sequence) || sequence->count < sequence->min + length) continue;
      for (uint32_t first = 0; first + length <= sequence->count; first++) {
        uint32_t start = gnaw_get_element_draw(structure, sequence, first),
                 end = gnaw_get_element_draw(structure, sequence, first + length);
        select_draws(search, (struct gnaw_range_pair){start, end, end, end}, true);
        enumerate_schedules(search, count);
      }
    }
  }
}

/* Tries `count` preemptions with the calls of two threads swapped. */
static void enumerate_after_swaps(struct schedule_search *search, uint32_t count) {
  const struct gnaw_sequence *left, *right;
  for (size_t i = 0; (left = gnaw_get_sequence(search->shrinker, i)); i++) {
    if (!has_preemption_list(search, left)) continue;
    for (size_t k = i + 1; (right = gnaw_get_sequence(search->shrinker, k)); k++) {
      if (right->first < left->end || !has_preemption_list(search, right)) continue;
      select_draws(search,
                   (struct gnaw_range_pair){left->first, left->end, right->first, right->end},
                   false);
      enumerate_schedules(search, count);
    }
  }
}

/* Returns false if the base has too many preemptions, or ends inside one. */
static bool read_schedule(struct schedule_search *search) {
  const struct gnaw_trace *base = &search->shrinker->base;
  struct schedule_values *values = &search->original;
  for (uint32_t i = 0, list_index = 0; i < base->draw_count; i++) {
    list_index += is_list_flag(search, i, false);
    if (!is_list_flag(search, i, true)) continue;
    if (values->count == MAX_SCHEDULE_LENGTH || i + 2 >= base->draw_count) return false;
    for (uint32_t k = 0; k < 2; k++) {
      const struct gnaw_draw *draw = &base->draws[i + 1 + k];
      values->numbers[2 * values->count + k] = draw->value;
      search->default_maximums[k] = GNAW_MAX(search->default_maximums[k], draw->max);
    }
    values->list_indexes[values->count++] = list_index;
  }
  return true;
}

/* The number of candidates grows exponentially with `count`, so the least counts come first. */
static void search_schedules(struct schedule_search *search) {
  for (uint32_t count = 1; count <= search->original.count && can_try_schedule(search); count++) {
    if (count < search->original.count) {
      select_draws(search, (struct gnaw_range_pair){}, false);
      enumerate_schedules(search, count);
      enumerate_after_swaps(search, count);
    }
    enumerate_after_deletions(search, count);
    if (count == 1) merge_preemptions(search);
    if (count == 2 && search->original.count > 3) sample_schedules(search);
  }
}

void gnaw_minimize_schedule(struct gnaw_shrinker *shrinker) {
  const struct gnaw_trace *base = &shrinker->base;
  const struct gnaw_site *previous_site = nullptr;
  for (uint32_t i = 1; i < base->draw_count && base->draw_count <= MAX_SCHEDULED_DRAWS &&
                       shrinker->schedule_executions < SCHEDULE_BUDGET;
       i++) {
    const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(base, &base->draws[i]);
    if (!metadata || !metadata->starts_preemption || base->draws[i - 1].site == previous_site)
      continue;
    previous_site = base->draws[i - 1].site;
    struct schedule_search search = {.shrinker = shrinker,
                                     .site = previous_site,
                                     .remaining_candidates = MAX_SCHEDULE_CANDIDATES};
    uint64_t execution_count = shrinker->execution_count;
    if (read_schedule(&search)) search_schedules(&search);
    shrinker->schedule_executions += shrinker->execution_count - execution_count;
    free(search.kept_draws.items);
    gnaw_free_buffer(&search.choices);
  }
}
