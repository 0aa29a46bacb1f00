/* More workloads that take six integers. Each mishandles the one combination that it describes. */
#include "../workload.h"

#include <stdlib.h>

/* A header whose last field is the CRC of the others. */
static bool header_crc(const int64_t *v) {
  uint32_t crc = UINT32_MAX;
  for (int i = 0; i < 5 * 32; i++)
    crc = crc >> 1 ^ (0xedb88320U & -((crc ^ (uint32_t)(v[i / 32] >> i % 32)) & 1));
  if (v[5] != ~crc) return true;
  if (v[0] != 0x89504e47 || v[1] >> 24 != 3) return true;
  if (v[2] == 0 || v[2] % 4096 != 0) return true;
  return v[3] + v[4] != v[2] + 17;
}

/* An image whose size in bytes wraps around to a small value. */
static bool area_wrap(const int64_t *v) {
  if (v[0] < 16 || v[0] > 100000 || v[1] < 16 || v[1] > 100000) return true;
  if (v[2] != 24 && v[2] != 32) return true;
  if (v[3] < v[0] * v[2] / 8 || v[3] % 64 != 0 || v[3] > 1 << 20) return true;
  uint64_t bytes = (uint64_t)(v[3] * v[1]);
  return bytes >> 32 == 0 || (uint32_t)bytes > 1 << 16;
}

/* The last second of a leap day in a year that 400 divides, seen from east of Greenwich. */
static bool leap_second(const int64_t *v) {
  if (v[0] < 1600 || v[0] > 9999 || v[1] < 1 || v[1] > 12 || v[2] < 1 || v[2] > 31) return true;
  if (v[0] % 4 != 0 || v[0] % 100 != 0 || v[0] % 400 != 0) return true;
  if (v[1] != 2 || v[2] != 29) return true;
  if (v[3] / 3600 != 23 || v[3] / 60 % 60 != 59 || v[3] % 60 != 59) return true;
  if (v[4] % 900 != 0 || v[4] <= 0 || v[4] > 50400) return true;
  return v[5] % 1000 != 999;
}

/* Three distinct points on one line, far apart. */
static bool collinear_points(const int64_t *v) {
  int64_t ax = v[2] - v[0], ay = v[3] - v[1], bx = v[4] - v[0], by = v[5] - v[1];
  if (llabs(ax) < 1000 || llabs(ay) < 1000 || llabs(bx - ax) < 1000 || llabs(bx) < 1000)
    return true;
  return llabs(ax) == llabs(ay) || ax * by != ay * bx;
}

/* Fields that are packed into bits. */
static bool packed_flags(const int64_t *v) {
  uint64_t a = (uint64_t)v[0], b = (uint64_t)v[1], c = (uint64_t)v[2];
  if ((a >> 12 & 0xfff) != 0xabc || (a & 0xf) != 5 || (a >> 40 & 0xff) != 0x7f) return true;
  if (__builtin_bswap32((uint32_t)b) != 0x1badb002) return true;
  if ((c & 0xf0f0f0f0) != 0xa0b0c0d0 || __builtin_popcountll(c) != 40) return true;
  if ((v[3] | v[4]) != 0xffffff || (v[3] & v[4]) != 0x1818) return true;
  return ((uint64_t)v[5] << 13 | (uint64_t)v[5] >> 51) != (a ^ b);
}

/* A number with given remainders, and two more in step with it. */
static bool remainders(const int64_t *v) {
  if (v[0] < 1000000 || v[0] % 97 != 13 || v[0] % 1009 != 500) return true;
  if ((v[1] * 7 + v[0]) % 65521 != 4242) return true;
  if (v[2] <= v[1] || (v[2] - v[1]) % 86400 != 0) return true;
  return v[3] / 7 != v[2] / 11;
}

/* A square, a product and a sum of squares. */
static bool products(const int64_t *v) {
  if (v[0] * v[0] != 1522756) return true;
  if (v[1] < 2 || v[2] < 2 || v[1] * v[2] != 1001 * 1234) return true;
  if (v[3] < 100 || v[4] < 100) return true;
  return v[3] * v[3] + v[4] * v[4] != v[5] * v[5];
}

/* Six values in ascending order, close together, with a given sum. */
static bool tight_order(const int64_t *v) {
  int64_t sum = v[0];
  for (int i = 1; i < 6; i++) {
    if (v[i] <= v[i - 1] || v[i] - v[i - 1] > 100) return true;
    sum += v[i];
  }
  return sum != 3000000021;
}

/* Three equations in three unknowns, and two inequalities with few solutions. */
static bool linear_system(const int64_t *v) {
  if (2 * v[0] + 3 * v[1] - v[2] != 2 * 41234 + 3 * -7771 - 90210) return true;
  if (v[0] - v[1] + 4 * v[2] != 41234 + 7771 + 4 * 90210) return true;
  if (5 * v[0] + v[1] + v[2] != 5 * 41234 - 7771 + 90210) return true;
  return v[3] + v[4] < 1500000 || v[3] - v[4] < 499990 || v[3] > 1000000;
}

/* All conditions at once, with no branch between them. */
static bool branchless(const int64_t *v) {
  return !((v[0] == 0x1234567) & (v[1] == v[0] * 3) & (v[2] - v[1] == 99) & (v[3] > 4000000000) &
           ((v[4] ^ v[5]) == 0x5a5a5a5a));
}

/* A range that ends exactly where a mapping does, across a page, after rounding. */
static bool range_end(const int64_t *v) {
  uint64_t base = (uint64_t)v[0], size = (uint64_t)v[1], address = (uint64_t)v[2],
           n = (uint64_t)v[3];
  if (base & 4095 || base < 1 << 20 || size < 8192 || size > 1 << 30) return true;
  if (address < base || address - base >= size || n == 0 || n > 512) return true;
  if (address >> 12 == (address + n - 1) >> 12) return true;
  return ((address + n + 7) & ~UINT64_C(7)) != base + size;
}

#define U32 {0, UINT32_MAX}
#define I64 {INT64_MIN, INT64_MAX}
const struct workload workloads[] = {
    {"header_crc", 0, {U32}, .ints_hold = header_crc},
    {"area_wrap", 0, {U32}, .ints_hold = area_wrap},
    {"leap_second", 0, {{INT32_MIN, INT32_MAX}}, .ints_hold = leap_second},
    {"collinear_points", 0, {{-1000000, 1000000}}, .ints_hold = collinear_points},
    {"packed_flags", 0, {I64}, .ints_hold = packed_flags},
    {"remainders", 0, {{0, 1000000000000}}, .ints_hold = remainders},
    {"products", 0, {{0, 1000000}}, .ints_hold = products},
    {"tight_order", 0, {{0, 1000000000}}, .ints_hold = tight_order},
    {"linear_system", 0, {{-1000000000, 1000000000}}, .ints_hold = linear_system},
    {"branchless", 0, {U32}, .ints_hold = branchless},
    {"range_end", 0, {{0, INT64_C(1) << 47}}, .ints_hold = range_end},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
