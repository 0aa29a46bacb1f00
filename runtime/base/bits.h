/* Operations on 64-bit words. <stdbit.h> has most of them, but needs glibc 2.39. */
#ifndef GNAW_BASE_BITS_H
#define GNAW_BASE_BITS_H

#include <stdint.h>

/* Returns 64 for 0. */
static inline unsigned gnaw_count_leading_zeros(uint64_t word) {
  return word ? (unsigned)__builtin_clzll(word) : 64;
}

/* Returns 64 for 0. */
static inline unsigned gnaw_count_trailing_zeros(uint64_t word) {
  return word ? (unsigned)__builtin_ctzll(word) : 64;
}

static inline unsigned gnaw_count_ones(uint64_t word) {
  return (unsigned)__builtin_popcountll(word);
}

/* Returns the number of bits needed to represent `word`: 0 for 0. */
static inline unsigned gnaw_get_bit_width(uint64_t word) {
  return 64 - gnaw_count_leading_zeros(word);
}

/* Returns the largest power of two that is at most `word`, or 0 for 0. */
static inline uint64_t gnaw_get_bit_floor(uint64_t word) {
  return word ? UINT64_C(1) << (gnaw_get_bit_width(word) - 1) : 0;
}

static inline uint64_t gnaw_swap_bytes(uint64_t word) { return __builtin_bswap64(word); }

struct gnaw_product {
  uint64_t low, high;
};

/* The 128-bit product from four 32-bit multiplications, for targets without __int128. _BitInt(128)
 * would call a libgcc function that older systems lack. */
static inline struct gnaw_product gnaw_multiply_halves(uint64_t a, uint64_t b) {
  uint64_t a_low = a & UINT32_MAX, a_high = a >> 32, b_low = b & UINT32_MAX, b_high = b >> 32;
  uint64_t first_sum = a_high * b_low + (a_low * b_low >> 32);
  uint64_t second_sum = a_low * b_high + (first_sum & UINT32_MAX);
  return (struct gnaw_product){.low = a * b,
                               .high = a_high * b_high + (first_sum >> 32) + (second_sum >> 32)};
}

static inline struct gnaw_product gnaw_multiply_wide(uint64_t a, uint64_t b) {
#ifdef __SIZEOF_INT128__
  __extension__ unsigned __int128 product = (unsigned __int128)a * b;
  return (struct gnaw_product){.low = (uint64_t)product, .high = (uint64_t)(product >> 64)};
#else
  return gnaw_multiply_halves(a, b);
#endif
}

static inline uint64_t gnaw_multiply_high(uint64_t a, uint64_t b) {
  return gnaw_multiply_wide(a, b).high;
}

#endif
