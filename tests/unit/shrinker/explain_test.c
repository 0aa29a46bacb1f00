/* A value is marked free (!) only if all its values fail, and sampled (?) if a sample does. */
#include "suite.h"

#include <string.h>

GNAW_PROPERTY(one_of_each_kind) {
  gnaw_int("number", -1000, 1000);
  gnaw_any_double("real");
  gnaw_text("text", 0, 10);
  GNAW_CHOICE("label", "a", "b", "c");
  GNAW_CHECK(gnaw_int("x", 0, 1000) < 5);
}

GNAW_PROPERTY(simplest_but_needed) {
  int64_t zero = gnaw_int("zero", INT64_MIN, INT64_MAX);
  const char *empty = gnaw_text("empty", 0, 10);
  gnaw_bool("flag");
  GNAW_CHECK(zero != 0 || *empty);
}

GNAW_PROPERTY(equal_pair) {
  int64_t a = gnaw_int("a", 0, 1000);
  GNAW_CHECK(a != gnaw_int("b", 0, 1000));
}

GNAW_PROPERTY(one_masks_another) {
  bool a = gnaw_bool("a");
  bool b = gnaw_bool("b");
  GNAW_CHECK(a && !b);
}

GNAW_PROPERTY(either_will_do) {
  int64_t a = gnaw_int("a", 0, 1000);
  GNAW_CHECK(a * gnaw_int("b", 0, 1000) != 0);
}

GNAW_PROPERTY(one_label_passes) {
  GNAW_CHECK(GNAW_CHOICE("label", "a", "b", "c", "d", "e", "f", "g", "h", "i", "j") == 8);
}

GNAW_PROPERTY(only_negatives_pass) { GNAW_CHECK(gnaw_int("x", INT64_MIN, INT64_MAX) < 0); }
GNAW_PROPERTY(only_small_ones_fail) { GNAW_CHECK(gnaw_int("x", 0, 1000000) > 999000); }
GNAW_PROPERTY(a_discard_is_no_failure) {
  GNAW_ASSUME(gnaw_int("even", 0, 1000) % 2 == 0);
  GNAW_FAIL("always");
}

GNAW_PROPERTY(another_bug_is_no_failure) {
  GNAW_CHECK(gnaw_int("x", 0, 1000) == 0);
  GNAW_FAIL("the bug being shrunk");
}

GNAW_PROPERTY(shape_matters) {
  if (gnaw_bool("has_more")) gnaw_int("more", 0, 9);
  GNAW_FAIL("always");
}

GNAW_PROPERTY(one_in_many) {
  int64_t needed = 0;
  for (int i = 0; i < 12; i++) needed |= gnaw_int("item", 0, 1000) * (i == 7);
  GNAW_CHECK(needed != 0);
}

GNAW_PROPERTY(anything_but_another_value) {
  gnaw_int("decoy", 2, 2);
  int64_t a = gnaw_int("a", 0, INT32_MAX), b = gnaw_int("b", 500, INT32_MAX);
  const char *name = gnaw_text("name", 0, 9);
  GNAW_CHECK(strcmp(name, gnaw_text("other", 3, 9)) == 0 || a == b);
}

GNAW_PROPERTY(unused_byte) {
  gnaw_uint("unused", 0, 255);
  GNAW_FAIL("always");
}

GNAW_PROPERTY(few_bytes_pass) { GNAW_CHECK(gnaw_uint("x", 0, 255) / 4 == 5); }
GNAW_PROPERTY(one_wide_value_passes) { GNAW_CHECK(gnaw_uint("x", 0, 1000000) == 4321); }

GNAW_PROPERTY(one_combination_passes) {
  int64_t a = gnaw_int("a", -7, 7);
  GNAW_CHECK(gnaw_int("b", 0, 15) == 11 && a == -3);
}

GNAW_PROPERTY(too_many_combinations) {
  for (int i = 0; i < 3; i++) gnaw_int("digit", 0, 9);
  GNAW_FAIL("always");
}

GNAW_PROPERTY(bound_depends_on_value) {
  int64_t limit = gnaw_int("limit", 1, 3);
  GNAW_CHECK(gnaw_int("x", 0, limit * 20) == 47);
}

GNAW_PROPERTY(later_value_follows_bound) {
  int64_t low = gnaw_int("low", 0, 3);
  gnaw_int("x", low, low);
  GNAW_FAIL("always");
}

static void marks_claim_only_what_was_executed(void **) {
  static const char *const cases[][3] = {
      {"one_of_each_kind", "number: 7 real: 2.5 text: \"hi\" label: \"c\" x: 99",
       "0? 0.0? ''? a! 5"},
      {"simplest_but_needed", "", "0 '' false!"},
      {"equal_pair", "a: 77 b: 77", "0 0"},
      {"one_masks_another", "", "false false!"},
      {"either_will_do", "", "0? 0"},
      {"one_label_passes", "", "a"},
      {"only_negatives_pass", "", "0"},
      {"only_small_ones_fail", "", "0"},
      {"a_discard_is_no_failure", "", "0"},
      {"another_bug_is_no_failure", "", "0"},
      {"shape_matters", "", "false"},
      {"anything_but_another_value", "", "2 0 500? '' 'aaa'?"},
      {"unused_byte", "", "0!"},
      {"few_bytes_pass", "", "0"},
      {"one_wide_value_passes", "", "0?"},
      {"one_combination_passes", "", "0! 0"},
      {"too_many_combinations", "", "0! 0? 0?"},
      {"bound_depends_on_value", "", "1! 0?"},
      {"later_value_follows_bound", "", "0 0"},
      {"one_in_many", "", "0? 0? 0? 0? 0? 0? 0? 0 0? 0? 0? 0?"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(cases); i++) {
    struct fixture fixture;
    open_fixture(&fixture, cases[i][0]);
    assert_true(set_failing_case(&fixture, cases[i][1]));
    assert_null(strpbrk(shrink_failure(&fixture, false, nullptr), "?!"));
    if (strcmp(shrink_failure(&fixture, true, nullptr), cases[i][2]) != 0)
      fail_msg("%s: %s", cases[i][0], fixture.text.data);
    close_fixture(&fixture);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(marks_claim_only_what_was_executed)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
