/* Saturating and checked arithmetic, as in kernels and numeric libraries. */
#include "planted_bug.h"

#include <stdckdint.h>

static int64_t clamp(int64_t value, int64_t min, int64_t max) {
  return value < min ? min : value > max ? max : value;
}

static int32_t add_saturated(int32_t a, int32_t b) {
  if (b > 0 && a > INT32_MAX - b) return INT32_MAX;
  if (b < 0 && a < UNLESS_BUG(INT32_MIN, -INT32_MAX) - b) return UNLESS_BUG(INT32_MIN, -INT32_MAX);
  return a + b;
}

GNAW_PROPERTY(saturating_add_clamps_the_sum) {
  const int32_t a = DRAW_INT32("a");
  const int32_t b = DRAW_INT32("b");
  GNAW_CHECK_EQ(add_saturated(a, b), clamp((int64_t)a + b, INT32_MIN, INT32_MAX));
}

GNAW_PROPERTY(branchless_saturating_subtract_stops_at_zero) {
  const uint64_t a = DRAW_UINT64("a");
  const uint64_t b = DRAW_UINT64("b");
  const uint64_t difference = a - b;
  GNAW_CHECK_EQ(difference & -(uint64_t)UNLESS_BUG(difference <= a, difference < a),
                a > b ? a - b : 0);
}

GNAW_PROPERTY(saturating_multiply_clamps_the_product) {
  const uint32_t a = DRAW_UINT32("a");
  const uint32_t b = DRAW_UINT32("b");
  const uint64_t product = (uint64_t)a * b;
  const uint32_t result = (uint32_t)product | -(uint32_t)!!(product >> UNLESS_BUG(32, 33));
  GNAW_CHECK_EQ(result, product > UINT32_MAX ? UINT32_MAX : product);
}

GNAW_PROPERTY(checked_subtract_agrees_with_ckd_sub) {
  const int64_t a = DRAW_INT64("a");
  const int64_t b = DRAW_INT64("b");
  const bool overflows =
      b < 0 ? a > INT64_MAX + b : UNLESS_BUG(a < INT64_MIN + b, a <= INT64_MIN + b);
  int64_t difference;
  GNAW_CHECK_EQ(overflows, ckd_sub(&difference, a, b));
}

/* The test of reallocarray. */
GNAW_PROPERTY(multiply_test_by_division_is_exact) {
  const uint32_t count = DRAW_UINT32("count");
  const uint32_t size = DRAW_UINT32("size");
  const bool overflows =
      count > 0 && UNLESS_BUG(UINT32_MAX / count < size, UINT32_MAX / count <= size);
  GNAW_CHECK_EQ(overflows, (uint64_t)count * size > UINT32_MAX);
}

GNAW_PROPERTY(midpoint_is_between_the_ends) {
  const int32_t low = gnaw_int32("low", 0, INT32_MAX);
  const int32_t high = gnaw_int32("high", low, INT32_MAX);
  const int32_t middle = UNLESS_BUG(low + (high - low) / 2, (low + high) / 2);
  GNAW_CHECK(low <= middle && middle <= high);
}

GNAW_PROPERTY(bitwise_average_rounds_down) {
  const uint64_t a = DRAW_UINT64("a");
  const uint64_t b = DRAW_UINT64("b");
  GNAW_CHECK_EQ(UNLESS_BUG((a & b) + ((a ^ b) >> 1), (a >> 1) + (b >> 1)),
                ((unsigned __int128)a + b) / 2);
}

GNAW_PROPERTY(align_up_gives_the_next_multiple) {
  const uint64_t size = gnaw_uint64("size", 0, UINT64_C(1) << 62);
  const uint64_t alignment = UINT64_C(1) << gnaw_uint("exponent", 0, 30);
  const uint64_t aligned = (size + alignment - 1) & UNLESS_BUG(-alignment, (uint32_t)-alignment);
  GNAW_CHECK(aligned >= size && aligned - size < alignment && (aligned & (alignment - 1)) == 0);
}

GNAW_PROPERTY(ceiling_division_covers_the_size) {
  const uint32_t size = DRAW_UINT32("size");
  const uint32_t count = UNLESS_BUG(size / 1500 + (size % 1500 != 0), (size + 1499) / 1500);
  GNAW_CHECK((uint64_t)count * 1500 >= size && (uint64_t)count * 1500 - size < 1500);
}

GNAW_PROPERTY(timespec_sum_is_normalized) {
  const int64_t a = gnaw_int("a_nanoseconds", 0, 999999999);
  const int64_t b = gnaw_int("b_nanoseconds", 0, 999999999);
  int64_t nanoseconds = a + b, seconds = 0;
  if (UNLESS_BUG(nanoseconds >= 1000000000, nanoseconds > 1000000000)) {
    nanoseconds -= 1000000000;
    seconds++;
  }
  GNAW_CHECK(nanoseconds < 1000000000 && seconds * 1000000000 + nanoseconds == a + b);
}

/* Howard Hinnant's conversions, for the days from 0001-01-01 to 9999-12-31. */
GNAW_PROPERTY(civil_date_round_trips) {
  const int32_t days = gnaw_int32("days", 306, 3652364);
  const int32_t era = days / 146097, day_of_era = days % 146097;
  const int32_t year_of_era =
      (day_of_era - day_of_era / 1460 + day_of_era / 36524 - UNLESS_BUG(day_of_era / 146096, 0)) /
      365;
  const int32_t day_of_year =
      day_of_era - (365 * year_of_era + year_of_era / 4 - year_of_era / 100);
  const int32_t month = (5 * day_of_year + 2) / 153, day = day_of_year - (153 * month + 2) / 5;
  const int32_t year = year_of_era + era * 400;
  GNAW_CHECK(day >= 0 && day < 31 && month < 12);
  GNAW_CHECK_EQ(year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + day,
                days);
}
