#include "search/favored.h"

#include "base/bits.h"

constexpr uint64_t WALK_COUNT = 4;
constexpr uint64_t WALK_TIME_SLICE = 256;
constexpr uint64_t FAVORED_STATE_COUNT = 8;

/* The lowest keys are 1 + a distance update of the comparison observer. */
constexpr uint64_t FIRST_WALK_KEY = 2 * GNAW_CMP_SITE_COUNT + 1;
constexpr uint64_t FIRST_SCORE_KEY = FIRST_WALK_KEY + WALK_COUNT;
constexpr uint64_t FIRST_STATE_KEY = FIRST_SCORE_KEY + GNAW_MAX_SCORES;
constexpr uint64_t EDGE_COUNT_KEY = FIRST_STATE_KEY + FAVORED_STATE_COUNT;
constexpr uint64_t FIRST_FEATURE_KEY = EDGE_COUNT_KEY + 1;

constexpr uint8_t TRIM_ATTEMPTS = 16;
constexpr uint8_t APPEND_ATTEMPTS = 16;
constexpr uint32_t FREQUENCY_SAMPLE_PERIOD = 8;
constexpr size_t MAX_FAVORED_BYTES = 16 << 20;

/* A new edge promises more than a new hit count, and that more than a distance between data. */
enum { EDGE_PENALTY = 1, NEAR_PENALTY = 2, COUNT_PENALTY = 4, FAR_PENALTY = 6, DATA_PENALTY = 16 };

void gnaw_free_favored_set(struct gnaw_favored_set *set) {
  for (uint32_t i = 0; i < set->count; i++) gnaw_free_trace(&set->inputs[i].trace);
}

static struct gnaw_favored_input *find_favored(struct gnaw_favored_set *set, uint64_t key) {
  for (uint32_t i = 0; i < set->count; i++)
    if (set->inputs[i].key == key) return &set->inputs[i];
  return nullptr;
}

static bool has_memory_for(const struct gnaw_favored_set *set, size_t size) {
  if (size <= MAX_FAVORED_BYTES / GNAW_MAX_FAVORED / 2) return true;
  for (uint32_t i = 0; i < set->count; i++) size += set->inputs[i].trace.capacity;
  return size <= MAX_FAVORED_BYTES / 2;
}

/* A new key in a full set replaces the most selected input. Returns nullptr for a huge trace. */
static struct gnaw_favored_input *set_favored(struct gnaw_favored_set *set, uint64_t key,
                                              const struct gnaw_favored_update *update,
                                              uint8_t penalty, uint8_t trim_count) {
  size_t size = gnaw_measure_trace(update->trace);
  if (!has_memory_for(set, size)) return nullptr;
  struct gnaw_favored_input *input = find_favored(set, key);
  if (!input && set->count < GNAW_MAX_FAVORED) input = &set->inputs[set->count++];
  if (!input) {
    input = set->inputs;
    for (struct gnaw_favored_input *other = input; other < set->inputs + set->count; other++)
      if (other->fuzz_count > input->fuzz_count) input = other;
  }
  if (size + 4096 < input->trace.capacity / 4) gnaw_free_trace(&input->trace);
  gnaw_copy_trace(&input->trace, update->trace);
  *input = (struct gnaw_favored_input){.trace = input->trace,
                                       .key = key,
                                       .remaining_trims = trim_count,
                                       .penalty = penalty,
                                       .is_valid = update->is_valid};
  return input;
}

static bool is_smaller(const struct gnaw_favored_update *update,
                       const struct gnaw_favored_input *input) {
  return input && update->trace->choices_size < input->trace.choices_size;
}

static void update_scores(struct gnaw_favored_set *set, struct gnaw_random *random,
                          const struct gnaw_favored_update *update) {
  struct gnaw_user_result user = update->feedback->user;
  set->scores |= user.improved_scores;
  for (uint64_t mask = user.improved_scores | user.tied_scores; mask; mask &= mask - 1) {
    uint64_t key = FIRST_SCORE_KEY + gnaw_count_trailing_zeros(mask);
    /* A tie replaces the input too, to cross plateaus, but rarely with a larger one. */
    const struct gnaw_favored_input *old = find_favored(set, key);
    if (user.improved_scores & mask & -mask || !old ||
        update->trace->choices_size <= old->trace.choices_size ||
        gnaw_one_in(random, 4 + old->trace.choices_size / 64))
      set_favored(set, key, update, DATA_PENALTY, 0);
  }
}

static bool update_distances(struct gnaw_favored_set *set,
                             const struct gnaw_favored_update *update) {
  const struct gnaw_cmp_observer *cmp = &update->observers->cmp;
  bool is_nearer = false;
  uint32_t count = cmp->distance_update_count;
  for (uint32_t i = count; i-- > count - GNAW_MIN(count, 2);) {
    uint32_t record = cmp->distance_updates[i];
    uint64_t min_distance = ~cmp->log.distances[record / 2].inverted_min;
    bool is_near = record % 2 == 0 && min_distance > 0 && min_distance <= GNAW_MAX_COUNT_DISTANCE;
    uint8_t penalty = is_near ? NEAR_PENALTY : record % 2 ? FAR_PENALTY : DATA_PENALTY;
    is_nearer |=
        set_favored(set, record + 1, update, penalty, is_near ? TRIM_ATTEMPTS / 2 : 0) && is_near;
  }

  return is_nearer;
}

static void set_feature_input(struct gnaw_favored_set *set, struct gnaw_feature feature,
                              const struct gnaw_favored_update *update, uint8_t append_count) {
  uint64_t key = FIRST_FEATURE_KEY + ((uint64_t)feature.edge << 8 | feature.min_hit_count);
  struct gnaw_favored_input *input = set_favored(
      set, key, update, feature.min_hit_count > 1 ? COUNT_PENALTY : EDGE_PENALTY, TRIM_ATTEMPTS);
  if (!input) return;
  input->feature = feature;
  input->remaining_appends = append_count;
  set->max_feature_size = GNAW_MAX(set->max_feature_size, input->trace.choices_size);
}

/* A smaller input with a favored input's feature replaces it. Sampled executions also count
 * against each feature that they have, so that rare features are selected more often. */
static void reduce_feature_inputs(struct gnaw_favored_set *set,
                                  const struct gnaw_favored_update *update) {
  bool is_sampled = update->execution_number % FREQUENCY_SAMPLE_PERIOD == 0;
  if (!is_sampled && update->trace->choices_size >= set->max_feature_size) return;
  uint32_t max_size = 0;
  for (struct gnaw_favored_input *input = set->inputs; input < set->inputs + set->count; input++) {
    struct gnaw_feature feature = input->feature;
    if (feature.min_hit_count == 0) continue;
    if (gnaw_get_hit_count(&update->observers->edges, feature.edge) >= feature.min_hit_count &&
        update->is_valid >= input->is_valid) {
      uint32_t fuzz_count = input->fuzz_count;
      if (is_sampled && fuzz_count < 1 << 30) fuzz_count += FREQUENCY_SAMPLE_PERIOD;
      if (is_smaller(update, input))
        set_feature_input(set, feature, update, input->remaining_appends);
      input->fuzz_count = fuzz_count;
    }
    max_size = GNAW_MAX(max_size, input->trace.choices_size);
  }
  set->max_feature_size = max_size;
}

/* A smaller input replaces that of the newest state, which might otherwise be unable to grow. */
static void update_state(struct gnaw_favored_set *set, const struct gnaw_favored_update *update) {
  bool is_new = update->feedback->user.has_new_state;
  set->state_count += is_new;
  uint64_t key = FIRST_STATE_KEY + set->state_count % FAVORED_STATE_COUNT;
  if (is_new || is_smaller(update, find_favored(set, key)))
    set_favored(set, key, update, EDGE_PENALTY, TRIM_ATTEMPTS);
}

/* No single edge shows that an input combines two behaviors, but the number of edges does. */
static bool update_edge_count(struct gnaw_favored_set *set,
                              const struct gnaw_favored_update *update) {
  uint32_t edge_count = update->feedback->hit_count;
  if (edge_count == 0 || edge_count < set->max_edge_count || !update->is_valid) return false;
  const struct gnaw_favored_input *old = find_favored(set, EDGE_COUNT_KEY);
  bool is_record = edge_count > set->max_edge_count;
  if (!is_record && !is_smaller(update, old)) return false;
  uint32_t fuzz_count = is_record ? 0 : old->fuzz_count;
  set->max_edge_count = edge_count;
  struct gnaw_favored_input *input =
      set_favored(set, EDGE_COUNT_KEY, update, NEAR_PENALTY, TRIM_ATTEMPTS);
  if (input) input->fuzz_count = fuzz_count;
  return is_record;
}

static uint64_t get_walk_key(uint64_t execution_number) {
  return FIRST_WALK_KEY + execution_number / WALK_TIME_SLICE % WALK_COUNT;
}

/* Where most mutants are discarded, a few random walks each advance to their valid mutants, though
 * rarely to smaller ones. So they reach valid inputs that generation would not. */
static void advance_walk(struct gnaw_favored_set *set, struct gnaw_random *random,
                         const struct gnaw_favored_update *update) {
  uint64_t key = get_walk_key(update->execution_number);
  const struct gnaw_favored_input *walk = find_favored(set, key);
  uint64_t count = update->trace->draw_count, old_count = walk ? walk->trace.draw_count : 0;
  if (walk && !update->is_walk_step && !gnaw_one_in(random, 2048)) return;
  if (count < old_count && !gnaw_one_in(random, 1 + 256 * (old_count - count) / old_count)) return;
  if (count <= 48 * (1 + key % WALK_COUNT)) set_favored(set, key, update, DATA_PENALTY, 0);
}

bool gnaw_update_favored_set(struct gnaw_favored_set *set, struct gnaw_random *random,
                             const struct gnaw_favored_update *update) {
  const struct gnaw_feedback_result *feedback = update->feedback;
  if (set->max_feature_size > 0) reduce_feature_inputs(set, update);
  for (uint32_t i = 0; i < feedback->feature_count; i++)
    set_feature_input(set, feedback->features[i], update,
                      update->is_solver_find ? APPEND_ATTEMPTS : 0);
  if (feedback->user.improved_scores | feedback->user.tied_scores)
    update_scores(set, random, update);
  if (feedback->user.has_new_state || feedback->user.has_latest_state) update_state(set, update);
  if (update->is_valid && update->are_discards_common) advance_walk(set, random, update);
  bool has_most_edges = update_edge_count(set, update);
  return update_distances(set, update) || has_most_edges;
}

/* The executions that the input has had, weighted by their cost. The lowest score is the best. */
static uint64_t score_favored(const struct gnaw_favored_input *input) {
  /* An empty input has few distinct mutants, though it may be alone in covering some edge. */
  if (input->trace.choices_size <= GNAW_SIZE_PREFIX && input->fuzz_count > 32) return UINT64_MAX;
  uint64_t size = 64 + input->trace.draw_count + input->trace.choices_size / 64;
  return (input->fuzz_count + UINT64_C(4)) * size * input->penalty * (input->is_valid ? 1 : 8);
}

struct gnaw_favored_input *gnaw_select_favored(struct gnaw_favored_set *set,
                                               struct gnaw_random *random) {
  if (set->count == 0) return nullptr;
  uint64_t bits = gnaw_get_random_bits(random);
  struct gnaw_favored_input *candidate = &set->inputs[(bits & 0xffff) * set->count >> 16];
  for (int i = 0; i < 3; i++) {
    bits = bits * 0x9e3779b97f4a7c15U + 1;
    struct gnaw_favored_input *other = &set->inputs[gnaw_reduce_to_range(bits, set->count)];
    if (score_favored(other) < score_favored(candidate)) candidate = other;
  }
  if (score_favored(candidate) < score_favored(&set->inputs[set->best_index]))
    set->best_index = (uint32_t)(candidate - set->inputs);
  return gnaw_one_in(random, 4) ? candidate : &set->inputs[set->best_index];
}

void gnaw_refresh_favored_penalty(struct gnaw_favored_input *input,
                                  const struct gnaw_cmp_log *log) {
  if (input->key < FIRST_WALK_KEY && input->key % 2 == 1 &&
      gnaw_was_ever_equal(log, (uint32_t)(input->key / 2)))
    input->penalty = DATA_PENALTY;
}

struct gnaw_favored_input *gnaw_select_scored_input(struct gnaw_favored_set *set,
                                                    struct gnaw_random *random) {
  uint64_t scores = set->scores;
  if (scores == 0) return nullptr;
  for (uint64_t skip = gnaw_get_random_below(random, gnaw_count_ones(scores)); skip > 0; skip--)
    scores &= scores - 1;
  return find_favored(set, FIRST_SCORE_KEY + gnaw_count_trailing_zeros(scores));
}

struct gnaw_favored_input *gnaw_get_walk_input(struct gnaw_favored_set *set,
                                               uint64_t execution_number) {
  return find_favored(set, get_walk_key(execution_number));
}
