#include "campaign/explain/histogram.h"

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void fill_profile(struct gnaw_draw_profile *profile, enum gnaw_kind kind,
                         const uint64_t *values, size_t count) {
  *profile = (struct gnaw_draw_profile){.kind = kind, .count = count, .min = UINT64_MAX};
  for (size_t i = 0; i < count; i++) {
    uint64_t ordinal = profile->reservoir[i] = gnaw_encode_ordinal(kind, values[i]);
    profile->min = GNAW_MIN(profile->min, ordinal);
    profile->max = GNAW_MAX(profile->max, ordinal);
  }
}

static void expect_bins(const struct gnaw_draw_profile *const *profiles, size_t count,
                        const char *expected) {
  struct gnaw_explanation *explanation = gnaw_allocate(1, sizeof *explanation);
  GNAW_PUSH(&explanation->draws, gnaw_summarize_draw(profiles, count));
  auto bins = &explanation->draws.items[0].bins;
  struct gnaw_byte_buffer text = {};
  for (size_t i = 0; i < bins->count; i++)
    gnaw_append_format(&text, "%s: %.0f; ", bins->items[i].text, 100 * bins->items[i].fraction);
  assert_string_equal(text.data, expected);
  gnaw_free_buffer(&text);
  gnaw_free_explanation(explanation);
}

static void expect_value_bins(enum gnaw_kind kind, const uint64_t *values, size_t count,
                              const char *expected) {
  static struct gnaw_draw_profile profile;
  fill_profile(&profile, kind, values, count);
  expect_bins((const struct gnaw_draw_profile *[]){&profile}, 1, expected);
}

static void an_even_spread_gets_linear_bins(void **) {
  uint64_t values[40];
  for (size_t i = 0; i < 40; i++) values[i] = i - 20;
  expect_value_bins(GNAW_INT, values, 40,
                    "-20 to -16: 12; -15 to -11: 12; -10 to -6: 12; -5 to -1: 12; 0 to 4: 12; "
                    "5 to 9: 12; 10 to 14: 12; 15 to 19: 12; ");
}

static void a_skewed_spread_gets_logarithmic_bins(void **) {
  uint64_t values[20] = {[18] = 1000, UINT64_MAX};
  for (size_t i = 0; i < 18; i++) values[i] = i;
  expect_value_bins(GNAW_UINT, values, 20,
                    "0: 5; 1: 5; 2 to 3: 10; 4 to 7: 20; 8 to 15: 40; 16 to 17: 10; 1000: 5; "
                    "18446744073709551615: 5; ");
}

static void special_doubles_have_their_own_bins(void **) {
  uint64_t values[20] = {[17] = gnaw_double_to_bits(-INFINITY),
                         gnaw_double_to_bits(INFINITY),
                         gnaw_double_to_bits(NAN)};
  for (size_t i = 0; i < 17; i++) values[i] = gnaw_double_to_bits(1 + (double)i / 32);
  expect_value_bins(GNAW_DOUBLE, values, 20, "-inf: 5; 1.0 to 1.5: 85; inf: 5; nan: 5; ");
}

static void jobs_count_in_proportion_to_their_draws(void **) {
  static struct gnaw_draw_profile first, second;
  static const uint64_t zeros[GNAW_RESERVOIR_SIZE];
  fill_profile(&first, GNAW_UINT, zeros, GNAW_RESERVOIR_SIZE);
  first.count = 9900;
  uint64_t ones[100];
  for (size_t i = 0; i < 100; i++) ones[i] = 1;
  fill_profile(&second, GNAW_UINT, ones, 100);
  expect_bins((const struct gnaw_draw_profile *[]){&first, &second}, 2, "0: 99; 1: 1; ");
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(an_even_spread_gets_linear_bins),
                                     cmocka_unit_test(a_skewed_spread_gets_logarithmic_bins),
                                     cmocka_unit_test(special_doubles_have_their_own_bins),
                                     cmocka_unit_test(jobs_count_in_proportion_to_their_draws)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
