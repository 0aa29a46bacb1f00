/* The distribution of one draw site's numbers in one case. */
#ifndef GNAW_MUTATOR_DISTRIBUTION_H
#define GNAW_MUTATOR_DISTRIBUTION_H

#include "mutator/mutation_context.h"

/* In a long case, a site gets a new distribution after this many draws. */
constexpr uint32_t GNAW_DISTRIBUTION_PERIOD = 128;

/* Its values are `base` plus one of `width` multiples of 1 << `shift`. */
struct gnaw_distribution {
  uint64_t min, max; /* the bounds that it was chosen for */
  uint64_t base, width, salt;
  uint64_t stride;    /* added to `base` for each value */
  uint32_t pool_size; /* the number of distinct values, or 0 for no limit */
  uint8_t shift;
  uint8_t outlier_odds; /* out of 256, that a value is an interesting one, or any label, instead */
  uint8_t phase_odds;   /* out of 256, that the pool changes */
  bool has_base_in_pool;
  uint8_t period, position; /* of a branch choice that cycles through `period` pools */
};

/* Sites with the same `seed` get the same type of distribution, and the same values if their bounds
 * are equal. `draw` is a branch choice or an integer. */
void gnaw_choose_distribution(struct gnaw_distribution *distribution, uint64_t seed,
                              const struct gnaw_mutation_context *context,
                              const struct gnaw_trace *trace, const struct gnaw_draw *draw);

/* These map uniform `bits` to a value. */
uint64_t gnaw_sample_branch(struct gnaw_distribution *distribution, uint64_t bits);

static inline uint64_t gnaw_sample_integer(struct gnaw_distribution *distribution, uint64_t bits) {
  if (distribution->pool_size) {
    uint64_t index = gnaw_reduce_to_range(bits, distribution->pool_size);
    bits = index < distribution->has_base_in_pool ? 0 : gnaw_mix_bits(distribution->salt + index);
  }
  distribution->base += distribution->stride;
  return distribution->base +
         (gnaw_reduce_to_range(bits, distribution->width) << distribution->shift);
}

#endif
