/* Every case comes exactly once, and small ones first. */
#include "api/executor.h"

#include "base/hash_map.h"
#include "enumerator/enumerator.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

GNAW_PROPERTY(some_bools) {
  for (int64_t n = gnaw_int("n", 0, 3); n > 0; n--) gnaw_bool("flag");
}

GNAW_PROPERTY(dependent_bounds) {
  int64_t low = gnaw_int("low", -2, 2);
  gnaw_int("high", low, 2);
}

GNAW_PROPERTY(lopsided_bounds) {
  gnaw_int("top", INT64_MAX - 2, INT64_MAX);
  gnaw_int("bottom", INT64_MIN, INT64_MIN + 1);
  gnaw_int("around", -4, 1);
  gnaw_uint("unsigned", UINT64_MAX - 1, UINT64_MAX);
}

GNAW_PROPERTY(nested_repeats) {
  GNAW_REPEAT("outer", 1, 2)
    GNAW_REPEAT("inner", 0, 2) GNAW_CHOICE("kind", "a", "b");
}

GNAW_PROPERTY(early_exits) {
  GNAW_REPEAT("steps", 0, 3) {
    int64_t step = gnaw_int("step", 0, 2);
    if (step == 1) break;
    GNAW_ASSUME(step == 0);
  }
}

GNAW_PROPERTY(strings) {
  gnaw_string("word", 1, 3, "xyx");
  gnaw_bytes("byte", 0, 1);
}

GNAW_PROPERTY(characters) { gnaw_text("character", 1, 1); }
GNAW_PROPERTY(few_doubles) { gnaw_double("x", 1, 1 + 0x1p-48); }
GNAW_PROPERTY(tiny_doubles) { gnaw_double("x", -0x1p-1072, 0x1p-1073); }
GNAW_PROPERTY(invalid_text) { gnaw_bad_utf8("text", 2); }

GNAW_PROPERTY(matches) {
  gnaw_regex("code", "(z|[a-c]{2,3})(é|xy)?");
  gnaw_bool("flag");
}

GNAW_PROPERTY(pooled) {
  gnaw_pool pool = {};
  static int objects[3];
  for (int i = 0; i < 3; i++) gnaw_pool_add("object", &pool, &objects[i]);
  while (gnaw_pool_take("object", &pool)) continue;
}

static int64_t highest[3];

GNAW_PROPERTY(too_wide) {
  int64_t values[] = {gnaw_int("first", 0, 1000), gnaw_int("wide", INT64_MIN, INT64_MAX),
                      gnaw_int("last", 0, 1000)};
  for (size_t i = 0; i < 3; i++) highest[i] = GNAW_MAX(highest[i], values[i]);
}

/* Returns how many cases ran, having checked that they differ. */
static size_t enumerate_cases(const char *property, size_t memory, size_t budget,
                              const char *largest_domain, uint64_t values) {
  gnaw_allow_unrun();
  const struct gnaw_property_ *found = gnaw_get_properties();
  while (strcmp(found->name, property) != 0) found = found->next;
  struct gnaw_executor executor = {};
  gnaw_init_executor(&executor, found, gnaw_create_execution_state(&found->settings, GNAW_PRIVATE));
  const struct gnaw_trace *trace = &executor.state->decoder->trace;
  struct gnaw_enumerator *enumerator = gnaw_create_bounded_enumerator(memory);
  struct gnaw_hash_map visited = {};
  for (struct gnaw_input input;
       visited.count < budget && gnaw_get_next_enumerated_input(enumerator, &input);) {
    assert_int_not_equal(gnaw_execute(&executor, &input), GNAW_USAGE_ERROR);
    uint64_t key = gnaw_hash_bytes(trace->choices, trace->choices_size);
    if (gnaw_get_map_value(&visited, key))
      fail_msg("%s: case %zu is a duplicate", property, visited.count);
    gnaw_set_map_value(&visited, key, 1);
    gnaw_add_enumerated_trace(enumerator, trace);
  }
  uint64_t count;
  const struct gnaw_site *site = gnaw_get_largest_domain(enumerator, &count);
  if (largest_domain) assert_string_equal(site->name, largest_domain);
  if (largest_domain) assert_int_equal(count, values);
  gnaw_free_enumerator(enumerator);
  gnaw_free_executor(&executor);
  gnaw_free_execution_state(executor.state);
  size_t case_count = visited.count;
  gnaw_free_hash_map(&visited);
  return case_count;
}

static void finite_spaces_are_visited_once_with_any_memory(void **) {
  /* Two bytes, less NUL, the pairs of ASCII and the two-byte characters; and 128 single bytes. */
  const size_t invalid_count = 255 * 255 - 127 * 127 - 30 * 64 + 128;
  const struct {
    const char *property;
    size_t cases;
  } spaces[] = {{"some_bools", 15},
                {"dependent_bounds", 15},
                {"lopsided_bounds", 72},
                {"nested_repeats", 7 + 7 * 7},
                {"early_exits", 4 + 3 + 3},
                {"strings", 14 * 257},
                {"few_doubles", 17},
                {"tiny_doubles", 8},
                {"invalid_text", invalid_count},
                {"matches", 37 * 3 * 2},
                {"pooled", 6}};
  const size_t memories[] = {0, 300, SIZE_MAX};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(spaces); i++)
    for (size_t k = 0; k < GNAW_ARRAY_LENGTH(memories); k++)
      if (enumerate_cases(spaces[i].property, memories[k], 100000, nullptr, 0) != spaces[i].cases)
        fail_msg("%s, with %zu bytes", spaces[i].property, memories[k]);
}

static void the_largest_domain_is_reported(void **) {
  enumerate_cases("some_bools", SIZE_MAX, 100, "n", 4);
  enumerate_cases("strings", SIZE_MAX, 100, "byte", 257);
  enumerate_cases("tiny_doubles", SIZE_MAX, 100, "x", 8);
  enumerate_cases("pooled", SIZE_MAX, 100, "object", 3);
  enumerate_cases("characters", SIZE_MAX, 60000, "character", 0x10ffff - 0x800);
}

static void a_wide_draw_does_not_starve_the_others(void **) {
  /* So many triples of ranks add up to at most 20. */
  assert_int_equal(enumerate_cases("too_wide", SIZE_MAX, 1771, "wide", UINT64_MAX), 1771);
  assert_int_equal(highest[0], 20);
  assert_int_equal(highest[1], 10);
  assert_int_equal(highest[2], 20);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finite_spaces_are_visited_once_with_any_memory),
      cmocka_unit_test(the_largest_domain_is_reported),
      cmocka_unit_test(a_wide_draw_does_not_starve_the_others),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
