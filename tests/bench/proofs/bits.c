/* Bit manipulation, each against a builtin or a plain loop. */
#include "planted_bug.h"

GNAW_PROPERTY(parallel_population_count_is_exact) {
  const uint32_t value = DRAW_UINT32("value");
  uint32_t sums = value - (value >> 1 & 0x55555555);
  sums = (sums & 0x33333333) + (sums >> 2 & 0x33333333);
  sums = ((sums + (sums >> 4)) & 0x0f0f0f0f) * 0x01010101 >> 24;
  GNAW_CHECK_EQ(sums & UNLESS_BUG(63, 31), __builtin_popcount(value));
}

GNAW_PROPERTY(folded_parity_is_exact) {
  const uint64_t value = DRAW_UINT64("value");
  uint64_t folded = value;
  for (int shift = UNLESS_BUG(32, 16); shift >= 4; shift /= 2) folded ^= folded >> shift;
  bool parity = false;
  for (int i = 0; i < 64; i++)
    if (value >> i & 1) parity = !parity;
  GNAW_CHECK_EQ(0x6996 >> (folded & 15) & 1, parity);
}

GNAW_PROPERTY(next_power_of_two_is_the_smallest) {
  const uint64_t value = gnaw_uint64("value", 1, UINT64_C(1) << 63);
  uint64_t power = value - 1;
  for (int shift = 1; shift <= UNLESS_BUG(32, 16); shift *= 2) power |= power >> shift;
  power++;
  GNAW_CHECK((power & (power - 1)) == 0 && power >= value && power / 2 < value);
}

GNAW_PROPERTY(bisection_counts_leading_zeros) {
  const uint64_t value = gnaw_uint64("value", 1, UINT64_MAX);
  int count = 0;
  uint64_t rest = value;
  for (int shift = 32; shift > 0; shift /= 2) {
    if (UNLESS_BUG(rest >> (64 - shift) == 0, rest <= UINT64_C(1) << (64 - shift))) {
      count += shift;
      rest <<= shift;
    }
  }
  GNAW_CHECK_EQ(count, __builtin_clzll(value));
}

GNAW_PROPERTY(de_bruijn_table_counts_trailing_zeros) {
  static const uint8_t positions[32] = {0,  1,  28, 2,  29, 14, 24, 3,  30, 22, 20,
                                        15, 25, 17, 4,  8,  31, 27, 13, 23, 21, 19,
                                        16, 7,  26, 12, 18, 6,  11, 5,  10, 9};
  const uint32_t value = gnaw_uint32("value", 1, UINT32_MAX);
  GNAW_CHECK_EQ(positions[(value & -value) * UNLESS_BUG(0x077cb531U, 0x077cb530U) >> 27],
                __builtin_ctz(value));
}

GNAW_PROPERTY(parallel_swaps_reverse_the_bits) {
  const uint32_t value = DRAW_UINT32("value");
  uint32_t actual = (value >> 1 & 0x55555555) | (value & 0x55555555) << 1, expected = 0;
  actual = (actual >> 2 & 0x33333333) | (actual & 0x33333333) << 2;
  actual = (actual >> 4 & 0x0f0f0f0f) | (actual & UNLESS_BUG(0x0f0f0f0f, 0x070f0f0f)) << 4;
  for (int i = 0; i < 32; i++) expected |= (value >> i & 1) << (31 - i);
  GNAW_CHECK_EQ(__builtin_bswap32(actual), expected);
}

GNAW_PROPERTY(word_test_finds_a_zero_byte) {
  const uint64_t word = DRAW_UINT64("word");
  bool has_zero = false;
  for (int i = 0; i < 64; i += 8) has_zero |= (word >> i & 0xff) == 0;
  const uint64_t borrows = (word - 0x0101010101010101) & 0x8080808080808080;
  GNAW_CHECK_EQ(UNLESS_BUG(borrows & ~word, borrows) != 0, has_zero);
}

GNAW_PROPERTY(rotations_are_inverses) {
  const uint64_t value = DRAW_UINT64("value");
  const unsigned count = gnaw_uint32("count", 0, 63);
  const uint64_t rotated = value << count | value >> UNLESS_BUG(-count & 63, 64 - count);
  GNAW_CHECK_EQ(rotated >> count | rotated << (-count & 63), value);
}

GNAW_PROPERTY(gray_code_round_trips) {
  const uint64_t value = DRAW_UINT64("value");
  uint64_t decoded = value ^ value >> 1;
  for (int shift = 1; shift < UNLESS_BUG(64, 32); shift *= 2) decoded ^= decoded >> shift;
  GNAW_CHECK_EQ(decoded, value);
}

static uint64_t spread_bits(uint64_t bits) {
  static const uint64_t masks[] = {0x0000ffff0000ffff, 0x00ff00ff00ff00ff, 0x0f0f0f0f0f0f0f0f,
                                   0x3333333333333333, 0x5555555555555555};
  for (int i = 0; i < 5; i++) bits = (bits | bits << (16 >> i)) & masks[i];
  return bits;
}

GNAW_PROPERTY(morton_code_interleaves_the_bits) {
  const uint32_t x = DRAW_UINT32("x");
  const uint32_t y = DRAW_UINT32("y");
  const uint64_t code = spread_bits(x) | spread_bits(UNLESS_BUG(y, y & INT32_MAX)) << 1;
  const unsigned index = gnaw_uint32("index", 0, 31);
  GNAW_CHECK_EQ(code >> 2 * index & 3, (x >> index & 1) | (y >> index & 1) << 1);
}
