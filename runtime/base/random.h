/* A small, fast, seedable generator (SplitMix64). */
#ifndef GNAW_BASE_RANDOM_H
#define GNAW_BASE_RANDOM_H

#include "base/bits.h"

struct gnaw_random {
  uint64_t state;
};

/* A bijection that spreads every input bit over the output. */
static inline uint64_t gnaw_mix_bits(uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9U;
  x = (x ^ x >> 27) * 0x94d049bb133111ebU;
  return x ^ x >> 31;
}

static inline uint64_t gnaw_get_random_bits(struct gnaw_random *random) {
  return gnaw_mix_bits(random->state += 0x9e3779b97f4a7c15U);
}

/* Maps uniform `bits` onto [0, count), where a count of 0 stands for 2^64. */
static inline uint64_t gnaw_reduce_to_range(uint64_t bits, uint64_t count) {
  return count == 0 ? bits : gnaw_multiply_high(bits, count);
}

static inline uint64_t gnaw_get_random_below(struct gnaw_random *random, uint64_t count) {
  return gnaw_reduce_to_range(gnaw_get_random_bits(random), count);
}

/* Returns a number in [1, max] whose bit length is uniform; 1 if max is 0. */
static inline uint64_t gnaw_get_random_magnitude(struct gnaw_random *random, uint64_t max) {
  unsigned bits = (unsigned)gnaw_get_random_below(random, gnaw_get_bit_width(max | 1));
  uint64_t low = UINT64_C(1) << bits;
  uint64_t count_to_max = (max | !max) - low + 1;
  return low + gnaw_get_random_below(random, low < count_to_max ? low : count_to_max);
}

static inline bool gnaw_one_in(struct gnaw_random *random, uint64_t count) {
  return gnaw_get_random_below(random, count) == 0;
}

#endif
