#include "mutator/distribution.h"

#include "mutator/interesting_numbers.h"
#include "trace/structure.h"

/* Each type takes the numbers from the previous one's limit up to its own, which is exclusive. */
enum branch_type_limit { UNIFORM_LABELS = 5, WEIGHTED_LABELS = 10, PHASES = 13, CYCLE = 16 };
enum integer_type_limit {
  MOSTLY_INTERESTING = 2,
  UNIFORM_INTEGERS = 7,
  VALUE_POOL = 12,
  SIMPLE_WINDOW = 16,
  NARROW_WINDOW = 20,
  FINE_GRID = 24,
  COARSE_GRID = 28,
  WIDE_WINDOW = 30,
  SORTED_SEQUENCE = 32
};

static void choose_branch_type(struct gnaw_distribution *distribution, struct gnaw_random *random) {
  uint64_t bits = distribution->salt, type = gnaw_get_random_below(random, CYCLE);
  if (type < UNIFORM_LABELS) return;
  if (type < WEIGHTED_LABELS) {
    /* Sampling with replacement omits some labels and weights the rest unevenly. */
    distribution->pool_size =
        1 + (uint32_t)gnaw_reduce_to_range(bits, 2 * GNAW_MIN(distribution->width - 1, 16) + 4);
  } else if (type < PHASES) {
    /* Such as filling and then draining. */
    distribution->pool_size = 1 + (uint32_t)(bits >> 4 & bits >> 5 & 3);
    distribution->phase_odds = (uint8_t)(3 + gnaw_get_random_magnitude(random, 31));
  } else {
    distribution->pool_size = 1;
    distribution->period = (uint8_t)(1 + gnaw_get_random_magnitude(random, 7));
    distribution->phase_odds = bits & 1 ? 0 : 8;
    distribution->outlier_odds = bits & 2 ? 8 : 32;
  }
}

uint64_t gnaw_sample_branch(struct gnaw_distribution *distribution, uint64_t bits) {
  if ((bits >> 8 & 255) < distribution->phase_odds) distribution->salt += 64;
  if (distribution->pool_size && (bits & 255) >= distribution->outlier_odds)
    bits = gnaw_mix_bits(distribution->salt + distribution->position +
                         gnaw_reduce_to_range(bits, distribution->pool_size));
  if (++distribution->position >= distribution->period) distribution->position = 0;
  return distribution->base + gnaw_reduce_to_range(bits, distribution->width);
}

/* The lowest `max_count` values that are `remainder` modulo 1 << `shift`. */
static void set_grid(struct gnaw_distribution *distribution, unsigned shift, uint64_t remainder,
                     uint64_t max_count) {
  uint64_t offset = (remainder - distribution->min) & ((UINT64_C(1) << shift) - 1);
  distribution->shift = (uint8_t)shift;
  distribution->base += offset;
  distribution->width =
      1 + GNAW_MIN((distribution->max - distribution->min - offset) >> shift, max_count - 1);
}

/* `width` consecutive values, which start at or surround `anchor`. */
static void set_window(struct gnaw_distribution *distribution, uint64_t anchor, uint64_t width) {
  uint64_t span = distribution->max - distribution->min, start = anchor - distribution->min;
  if (width - 1 >= span) return;
  if (distribution->salt & 64) start -= GNAW_MIN(start, width / 2);
  distribution->base += GNAW_MIN(start, span - (width - 1));
  distribution->width = width;
}

/* Turns a window into an ascending or descending sequence. */
static void set_stride(struct gnaw_distribution *distribution) {
  uint64_t span = distribution->max - distribution->min, width = distribution->width;
  uint64_t start = distribution->base - distribution->min;
  uint64_t stride = distribution->salt & 128 ? 1 : 1 + width / GNAW_DISTRIBUTION_PERIOD;
  bool ascends = start < span / 2 || (distribution->salt & 1 && span - start > width);
  distribution->width = stride;
  distribution->stride = ascends ? stride : -stride;
}

static void choose_integer_type(struct gnaw_distribution *distribution,
                                struct gnaw_mutation_context *context,
                                const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  struct gnaw_random *random = &context->random;
  uint64_t bits = distribution->salt, type = (bits >> 8) % SORTED_SEQUENCE;
  distribution->outlier_odds = type < MOSTLY_INTERESTING ? 160 : bits & 16 ? 5 : 0;
  if (type < UNIFORM_INTEGERS) return;
  uint64_t count = 1 + gnaw_get_random_magnitude(random, type < VALUE_POOL ? 15 : 127);
  uint64_t span = draw->max - draw->min;
  unsigned max_shift = gnaw_get_bit_width(span) - 2;
  if (type < VALUE_POOL) {
    distribution->pool_size = (uint32_t)(bits & 32 ? 1 + gnaw_reduce_to_range(bits, 32) : count);
    distribution->has_base_in_pool = bits & 64;
  } else if (type < SIMPLE_WINDOW) {
    set_window(distribution, gnaw_get_simplest(draw), count);
  } else if (type < NARROW_WINDOW) {
    set_window(distribution, gnaw_generate_number(context, trace, draw), count);
  } else if (type < FINE_GRID) {
    /* Aligned offsets and colliding keys. */
    set_grid(distribution, 1 + (unsigned)gnaw_get_random_below(random, 12) % max_shift,
             bits & 32   ? 0
             : bits & 64 ? UINT64_MAX
                         : bits >> 16,
             count);
  } else if (type < COARSE_GRID) {
    /* Sizes that add up to a capacity. */
    set_grid(distribution, max_shift - (unsigned)(bits & 3), 0, UINT64_MAX);
  } else {
    uint64_t width = 1 + gnaw_get_random_magnitude(random, span);
    set_window(distribution,
               bits & 32 ? gnaw_get_simplest(draw) : gnaw_generate_number(context, trace, draw),
               width);
    if (type >= WIDE_WINDOW) set_stride(distribution);
  }
}

void gnaw_choose_distribution(struct gnaw_distribution *distribution, uint64_t seed,
                              const struct gnaw_mutation_context *context,
                              const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  struct gnaw_mutation_context seeded = *context;
  seeded.random.state = seed;
  *distribution = (struct gnaw_distribution){.min = draw->min,
                                             .max = draw->max,
                                             .base = draw->min,
                                             .width = draw->max - draw->min + 1,
                                             .salt = gnaw_get_random_bits(&seeded.random)};
  if (gnaw_is_tag_candidate(draw))
    choose_branch_type(distribution, &seeded.random);
  else
    choose_integer_type(distribution, &seeded, trace, draw);
}
