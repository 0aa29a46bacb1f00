#include "mutator/random_provider.h"

#include "base/bits.h"
#include "mutator/interesting_numbers.h"
#include "mutator/interesting_strings.h"
#include "trace/structure.h"

constexpr uint32_t MIN_LARGE_MAXIMUM = 4096;
constexpr uint32_t BYTES_PER_ELEMENT = 64;
constexpr uint32_t SCRATCH_SIZE = GNAW_MAX_CHOICES_SIZE;
constexpr uint32_t MIN_REPEATED_DRAWS = 9;
constexpr uint8_t MAX_RECURSION_DEPTH = 24;

uint32_t gnaw_get_case_size(uint64_t number) {
  if (number < GNAW_DEFAULT_CASE_SIZE / 2)
    return 1 + (uint32_t)(number * number / (GNAW_DEFAULT_CASE_SIZE / 4));

  if (number % 32 != 0) return GNAW_DEFAULT_CASE_SIZE;
  if (number % 1024 == 512) return GNAW_LARGE_CASE_SIZE;
  return number % 256 == 0 ? 4200 : number % 64 == 0 ? 1100 : 300;
}

static struct gnaw_site_state *get_site_state(struct gnaw_random_provider *provider,
                                              const struct gnaw_site *site) {
  return &provider->site_states[site->id % GNAW_SITE_STATE_COUNT];
}

static void reset_site_state(const struct gnaw_random_provider *provider,
                             struct gnaw_site_state *site_state, uint16_t stack_depth) {
  site_state->case_number = provider->case_number;
  site_state->used = 0;
  site_state->first_stack_depth = site_state->last_stack_depth = stack_depth;
  site_state->level = 0;
  site_state->is_ending_recursion = site_state->needs_interesting_value = false;
}

/* The arguments of different sites are likely to be equal, adjacent or overlapping only if all of
 * them come from small sets of one type. So in most cases, most sites share one seed. */
static uint64_t get_distribution_seed(const struct gnaw_case_profile *profile,
                                      const struct gnaw_draw *draw) {
  uint64_t shared_seed = gnaw_get_profile_bits(profile, nullptr, GNAW_DECIDE_SEED);
  bool is_shared = !gnaw_is_tag_candidate(draw) && shared_seed % 4 != 0 &&
                   gnaw_get_profile_bits(profile, draw->site, GNAW_DECIDE_SHARING) % 8 != 0;
  return is_shared ? shared_seed : gnaw_get_profile_bits(profile, draw->site, GNAW_DECIDE_SEED);
}

/* Returns 1 if a site's first value is an interesting one, and not from its distribution: if it may
 * be the only one, or may come from a mutation's donor. Otherwise returns 0. */
static uint32_t count_leading_parameters(const struct gnaw_random_provider *provider,
                                         const struct gnaw_site_state *site_state) {
  return !site_state->is_repeated || provider->context->donor;
}

/* A linear congruential generator is sufficient for the few values of one batch. */
static inline uint64_t get_lcg_bits(uint64_t *state) {
  *state = *state * 0xd1342543de82ef95U + 1;
  return *state ^ *state >> 32;
}

/* Stops before the next interesting value, since generating one reads the trace. */
static size_t generate_batch(struct gnaw_provider *self, const struct gnaw_draw *draw,
                             uint64_t *values) {
  struct gnaw_random_provider *provider = (struct gnaw_random_provider *)self;
  struct gnaw_site_state *site_state = get_site_state(provider, draw->site);
  uint32_t used = site_state->used;
  if (used <= count_leading_parameters(provider, site_state) ||
      site_state->distribution.outlier_odds >= 64 || provider->has_references ||
      gnaw_is_tag_candidate(draw) || site_state->distribution.min != draw->min ||
      site_state->distribution.max != draw->max)
    return 0;
  struct gnaw_distribution now = site_state->distribution;
  struct gnaw_random random = provider->context->random;
  size_t count =
      GNAW_MIN(GNAW_MIN(site_state->is_repeated ? GNAW_BATCH_SIZE : 8 * used, GNAW_BATCH_SIZE),
               -used % GNAW_DISTRIBUTION_PERIOD);
  if (now.outlier_odds) {
    size_t gap = (size_t)gnaw_get_random_below(&random, 256) / now.outlier_odds;
    if ((site_state->needs_interesting_value = gap < count)) count = gap;
  }
  uint64_t state = gnaw_get_random_bits(&random);
  if (now.pool_size || now.width == 0)
    for (size_t i = count; i-- > 0;) values[i] = gnaw_sample_integer(&now, get_lcg_bits(&state));
  else
    for (size_t i = count; i-- > 0;)
      values[i] = (now.base += now.stride) +
                  (gnaw_reduce_to_range(get_lcg_bits(&state), now.width) << now.shift);
  site_state->used += (uint32_t)count;
  site_state->distribution.base = now.base;
  provider->context->random = random;
  return count;
}

/* Tracks the stack depth at a branch choice. Once its recursion is large or deep enough, it
 * searches for the base case: a choice after which the stack does not grow. */
static bool should_end_recursion(const struct gnaw_random_provider *provider,
                                 struct gnaw_site_state *site_state, const struct gnaw_draw *draw) {
  int descent = (int16_t)(draw->stack_depth - site_state->last_stack_depth);
  site_state->last_stack_depth = draw->stack_depth;
  if (descent > 0) {
    if (site_state->level == 0 || descent < site_state->level)
      site_state->level = (uint16_t)descent;
    if (site_state->is_ending_recursion) site_state->base_case++;
  }
  int depth = (int16_t)(draw->stack_depth - site_state->first_stack_depth);
  uint32_t max_node_count =
      1 + (uint32_t)gnaw_reduce_to_range(site_state->distribution.salt << 16, 2 * provider->size);
  return site_state->is_ending_recursion =
             depth > 0 &&
             (depth > MAX_RECURSION_DEPTH * site_state->level || site_state->used > max_node_count);
}

/* A number that a case draws once, such as a capacity or a count, is part of its profile. */
static uint64_t generate_parameter(const struct gnaw_random_provider *provider,
                                   const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  struct gnaw_mutation_context seeded = *provider->context;
  seeded.random.state = gnaw_get_profile_bits(&provider->profile, draw->site, GNAW_DECIDE_SEED);
  return gnaw_generate_number(&seeded, trace, draw);
}

static uint64_t sample_site(struct gnaw_random_provider *provider, const struct gnaw_trace *trace,
                            const struct gnaw_draw *draw) {
  uint64_t value;
  struct gnaw_site_state *site_state = get_site_state(provider, draw->site);
  struct gnaw_distribution *distribution = &site_state->distribution;
  struct gnaw_mutation_context *context = provider->context;
  if (site_state->case_number != provider->case_number) {
    site_state->is_repeated |= site_state->used >= MIN_REPEATED_DRAWS;
    reset_site_state(provider, site_state, draw->stack_depth);
  }
  uint32_t earlier = site_state->used++, first = count_leading_parameters(provider, site_state);
  if (earlier < first) return generate_parameter(provider, trace, draw);
  if (draw->kind == GNAW_DOUBLE) return gnaw_generate_number(context, trace, draw);
  /* Distributions change in a long case, or a loop that waits for some value might never end. */
  if (earlier == first || (earlier >= provider->size + GNAW_DISTRIBUTION_PERIOD &&
                           earlier % GNAW_DISTRIBUTION_PERIOD == 0))
    gnaw_choose_distribution(distribution,
                             get_distribution_seed(&provider->profile, draw) +
                                 earlier / GNAW_DISTRIBUTION_PERIOD,
                             context, trace, draw);
  bool is_branch = gnaw_is_tag_candidate(draw);
  if (is_branch && should_end_recursion(provider, site_state, draw))
    return draw->min + site_state->base_case % (draw->max - draw->min + 1);
  if (draw->metadata && gnaw_sample_number(context, trace, draw, &value)) return value;
  if (distribution->min != draw->min || distribution->max != draw->max)
    return gnaw_generate_number(context, trace, draw);
  uint64_t bits = gnaw_get_random_bits(&context->random);
  if (is_branch) return gnaw_sample_branch(distribution, bits);
  bool is_interesting =
      site_state->needs_interesting_value || (bits & 255) < distribution->outlier_odds;
  site_state->needs_interesting_value = false;
  return is_interesting ? gnaw_generate_number(context, trace, draw)
                        : gnaw_sample_integer(distribution, bits);
}

static bool decide_references(const struct gnaw_case_profile *profile,
                              const struct gnaw_site *site) {
  return gnaw_get_profile_bits(profile, site, GNAW_DECIDE_REFERENCES) % 4 != 0;
}

static uint64_t generate_number(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                const struct gnaw_draw *draw, const struct gnaw_constraints *) {
  struct gnaw_random_provider *provider = (struct gnaw_random_provider *)self;
  const struct gnaw_case_profile *profile = &provider->profile;
  uint64_t value = sample_site(provider, trace, draw);
  if (gnaw_is_tag_candidate(draw)) {
    if (provider->last_branch == 0) {
      provider->has_references = decide_references(profile, nullptr);
      gnaw_clear_value_history(&provider->history);
    }
    provider->last_branch = 1 + value - draw->min;
    return value;
  }
  if (!provider->has_references || !gnaw_is_integer(draw) || draw->metadata) return value;
  uint64_t rule =
      decide_references(profile, draw->site)
          ? gnaw_get_profile_bits(profile, draw->site, GNAW_DECIDE_RULE + provider->last_branch - 1)
          : 0;
  return gnaw_apply_reference_rule(&provider->history, rule, provider->context, draw, value);
}

/* All the lists or strings of one site share a budget, so that nesting cannot multiply their size.
 * Only a maximal case exceeds `size`, up to `limit`. */
static size_t choose_length(struct gnaw_random_provider *provider, const struct gnaw_site *site,
                            uint64_t min, uint64_t max, size_t size, uint64_t limit) {
  struct gnaw_site_state *site_state = get_site_state(provider, site);
  struct gnaw_mutation_context *context = provider->context;
  bool is_first = site_state->case_number != provider->case_number,
       is_large = provider->size > GNAW_DEFAULT_CASE_SIZE;
  if (is_first) reset_site_state(provider, site_state, 0);
  size_t budget = is_large ? size + size / 4 : 4 * size, length;
  if (is_first && provider->size == GNAW_MAXIMAL_CASE_SIZE && limit > min &&
      !gnaw_one_in(&context->random, 8)) {
    /* The maximum itself, or one of the top eighth of the lengths. */
    length = (size_t)GNAW_MIN(max, limit);
    if (gnaw_one_in(&context->random, 2))
      length -= (size_t)gnaw_get_random_magnitude(&context->random, (length - min) / 8);
  } else if (is_first && is_large && !gnaw_one_in(&context->random, 4)) {
    size_t max_distance = size - (size_t)gnaw_get_random_below(&context->random, size / 8);
    length = (size_t)(min + GNAW_MIN(max - min, max_distance));
  } else if (is_first) {
    length = gnaw_generate_length(context, min, max, size);
  } else {
    if (site_state->level == 0)
      site_state->level =
          (uint16_t)gnaw_get_random_magnitude(&context->random, GNAW_DEFAULT_CASE_SIZE);
    size_t max_distance = GNAW_MIN(size, 2 * (size_t)site_state->level);
    length = gnaw_generate_length(context, min, max, site_state->used < budget ? max_distance : 1);
  }
  site_state->used += (uint32_t)GNAW_MIN(length, budget);
  return length;
}

static size_t generate_length(struct gnaw_provider *self, const struct gnaw_trace *trace,
                              const struct gnaw_span *repeat) {
  struct gnaw_random_provider *provider = (struct gnaw_random_provider *)self;
  size_t nesting = 0;
  for (uint32_t span = repeat->parent; span != 0; span = trace->spans[span].parent)
    nesting += trace->spans[span].site == repeat->site;
  bool is_maximal = provider->size == GNAW_MAXIMAL_CASE_SIZE;
  if (nesting > MAX_RECURSION_DEPTH ||
      trace->draw_count > provider->max_draws / (is_maximal ? 2 : 4))
    return repeat->min;
  const struct gnaw_site_state *site_state = get_site_state(provider, repeat->site);
  uint32_t element_draw_count = GNAW_MAX(site_state->element_draw_count, 1);
  /* UINT32_MAX stands for no declared maximum. */
  uint32_t limit = repeat->max == UINT32_MAX
                       ? 0
                       : (provider->max_draws - trace->draw_count) / element_draw_count / 64 * 63;
  /* The steps of a long list share the cost of reaching a deep state. */
  uint32_t min = repeat->min;
  if (provider->prefers_long_lists && site_state->case_number != provider->case_number &&
      gnaw_get_profile_bits(&provider->profile, repeat->site, GNAW_DECIDE_SEED) % 16 != 0)
    min += GNAW_MIN(repeat->max - min, provider->size) / 8 * 7;
  return choose_length(provider, repeat->site, min, repeat->max,
                       provider->size - (min - repeat->min), limit);
}

/* A file has none, and neither has a string whose maximum no case can hold. */
static bool has_declared_maximum(const struct gnaw_draw *draw) {
  return !(draw->flags & GNAW_WHOLE_FILE) && draw->max <= GNAW_MAX_CHOICES_SIZE;
}

static struct gnaw_slice generate_string(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                         const struct gnaw_draw *draw,
                                         const struct gnaw_constraints *) {
  struct gnaw_random_provider *provider = (struct gnaw_random_provider *)self;
  size_t size = provider->size;
  if (size > GNAW_DEFAULT_CASE_SIZE)
    size = GNAW_MAX(size, size * size / (GNAW_LARGE_CASE_SIZE / BYTES_PER_ELEMENT));

  size_t limit = (GNAW_MAX_CHOICES_SIZE - GNAW_MIN(draw->offset, GNAW_MAX_CHOICES_SIZE)) /
                 (draw->kind == GNAW_TEXT ? 4 : 1);
  if (!has_declared_maximum(draw)) limit = 0;
  size_t length = choose_length(provider, draw->site, draw->min, draw->max, size, limit);
  if (!provider->scratch) provider->scratch = gnaw_map_pages(SCRATCH_SIZE, GNAW_PRIVATE);
  struct gnaw_byte_writer writer = {provider->scratch, 0, SCRATCH_SIZE};
  gnaw_generate_string(provider->context, trace, draw, length, &writer);
  return (struct gnaw_slice){writer.data, writer.size};
}

void gnaw_measure_lengths(struct gnaw_random_provider *provider, const struct gnaw_trace *trace) {
  for (const struct gnaw_draw *draw = trace->draws; draw < trace->draws + trace->draw_count; draw++)
    provider->has_large_maximum |=
        gnaw_is_string(draw) && draw->max > MIN_LARGE_MAXIMUM && has_declared_maximum(draw);
  for (uint32_t i = 1; i < trace->span_count; i++) {
    const struct gnaw_span *span = &trace->spans[i];
    if (span->kind != GNAW_SPAN_REPEAT) continue;
    provider->has_large_maximum |= span->max > MIN_LARGE_MAXIMUM && span->max < UINT32_MAX;
    uint32_t element_count = 0;
    for (uint32_t j = i + 1; j < trace->span_count && trace->spans[j].parent >= i; j++)
      element_count += trace->spans[j].parent == i;
    if (element_count > 0)
      get_site_state(provider, span->site)->element_draw_count =
          (span->end - span->first + element_count - 2) / element_count;
  }
}

void gnaw_init_random_provider(struct gnaw_random_provider *provider,
                               struct gnaw_mutation_context *context) {
  *provider =
      (struct gnaw_random_provider){.context = context, .max_draws = GNAW_DEFAULT_MAX_DRAWS};
  provider->base =
      (struct gnaw_provider){generate_number, generate_string, generate_length, generate_batch};
}

void gnaw_free_random_provider(struct gnaw_random_provider *provider) {
  gnaw_unmap_pages(provider->scratch, SCRATCH_SIZE);
}
