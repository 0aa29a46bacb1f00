/* Large cases: executions grow as log n, whether the minimum is small or not. */
#include "suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t size; /* of the case to start from */

GNAW_PROPERTY(two_in_a_list) {
  int seen = 0;
  GNAW_REPEAT("items", 0, size) {
    int64_t item = gnaw_int("item", 0, INT32_MAX);
    seen += item == (seen == 0 ? 12 : seen == 1 ? 34 : -1);
  }
  GNAW_CHECK(seen < 2);
}

GNAW_PROPERTY(one_in_a_loop) {
  bool is_found = false;
  for (uint64_t left = gnaw_uint("count", 0, size); left > 0; left--)
    is_found |= gnaw_int("item", 0, INT32_MAX) == 12;
  GNAW_CHECK(!is_found);
}

GNAW_PROPERTY(one_at_an_index) {
  int64_t *items = gnaw_alloc(size * sizeof *items), count = 0;
  GNAW_REPEAT("items", 1, size) items[count++] = gnaw_int("item", 0, INT32_MAX);
  GNAW_CHECK(items[gnaw_int("index", 0, count - 1)] != 12);
}

GNAW_PROPERTY(word_in_a_buffer) {
  gnaw_buffer data = gnaw_bytes("data", 0, size);
  GNAW_CHECK(!memmem(data.data, data.size, "\3\2\1\4", 4));
}

GNAW_PROPERTY(long_buffer) { GNAW_CHECK(gnaw_bytes("data", 0, size).size <= size * 2 / 7); }
GNAW_PROPERTY(long_text) { GNAW_CHECK(strlen(gnaw_text("text", 0, size)) <= size / 2); }

GNAW_PROPERTY(long_list) {
  size_t count = 0;
  GNAW_REPEAT("items", 0, size) count += gnaw_int("item", 0, INT32_MAX) >= 0;
  GNAW_CHECK(count <= size / 4);
}

GNAW_PROPERTY(many_large) {
  size_t count = 0;
  GNAW_REPEAT("items", 0, size) count += gnaw_int("item", 0, INT32_MAX) > 2;
  GNAW_CHECK(count <= size / 4);
}

GNAW_PROPERTY(many_nonzero) {
  gnaw_buffer data = gnaw_bytes("data", 0, size);
  size_t count = 0;
  for (size_t i = 0; i < data.size; i++) count += data.data[i] != 0;
  GNAW_CHECK(count <= size / 4);
}

GNAW_PROPERTY(many_increasing) {
  size_t count = 0;
  int64_t highest = -1;
  GNAW_REPEAT("items", 0, size) {
    int64_t item = gnaw_int("item", 0, INT32_MAX);
    count += item > highest;
    highest = GNAW_MAX(highest, item);
  }
  GNAW_CHECK(count < size / 2);
}

GNAW_PROPERTY(sum_threshold) {
  uint64_t sum = 0;
  GNAW_REPEAT("items", size, size) sum += gnaw_uint("value", 0, 1000);
  gnaw_note("%zu over", (size_t)(sum - size * 100));
  GNAW_CHECK(sum < size * 100 + 37);
}

GNAW_PROPERTY(negative_sum_threshold) {
  int64_t sum = 0, count = 0;
  GNAW_REPEAT("items", 0, size) {
    sum += gnaw_int("value", -1000, 200);
    count++;
  }
  gnaw_note("%s", count == (int64_t)size / 10 ? "shortest" : "too long");
  GNAW_CHECK(sum > -(int64_t)size * 100);
}

GNAW_PROPERTY(double_sum_threshold) {
  double sum = 0;
  GNAW_REPEAT("items", size, size) sum += gnaw_double("value", 0, 100);
  gnaw_note("%g over", sum - (double)size * 5);
  GNAW_CHECK(sum < (double)size * 5 + 0.5);
}

GNAW_PROPERTY(absolute_sum_threshold) {
  size_t sum = 0;
  GNAW_REPEAT("items", size, size) sum += (size_t)llabs(gnaw_int("value", -100, 100));
  gnaw_note("%zu over", sum - size * 20);
  GNAW_CHECK(sum < size * 20 + 7);
}

static int compare_doubles(const void *left, const void *right) {
  const double *a = left, *b = right;
  return (*a > *b) - (*a < *b);
}

GNAW_PROPERTY(distinct_positive_doubles) {
  double *values = gnaw_alloc((size + 1) * sizeof *values);
  size_t count = 0, distinct = 0;
  GNAW_REPEAT("items", 0, size) values[++count] = gnaw_double("value", -1e9, 1e9);
  qsort(values + 1, count, sizeof *values, compare_doubles);
  for (size_t i = 1; i <= count; i++) distinct += values[i] > 0 && values[i] != values[i - 1];
  gnaw_note("%zu unused, %g gaps", count - distinct, values[count] - (double)distinct);
  GNAW_CHECK(distinct < size / 8);
}

GNAW_PROPERTY(distinct_count) {
  bool *is_present = gnaw_alloc(size + 1);
  size_t count = 0, distinct = 0, max_value = 0;
  GNAW_REPEAT("items", 0, size) {
    size_t value = gnaw_size("value", 0, size);
    count++;
    distinct += !is_present[value];
    is_present[value] = true;
    max_value = GNAW_MAX(max_value, value);
  }
  gnaw_note("%zu duplicates, %zu gaps, %zu over", count - distinct, max_value + 1 - distinct,
            distinct - size / 4);
  GNAW_CHECK(distinct < size / 4);
}

static int compare_strings(const void *left, const void *right) {
  return strcmp(*(char *const *)left, *(char *const *)right);
}

GNAW_PROPERTY(distinct_strings) {
  char **keys = gnaw_alloc(size * sizeof *keys);
  size_t count = 0, distinct = 0, max_length = 0;
  GNAW_REPEAT("items", 0, size) keys[count++] = gnaw_string("key", 1, 8, "0123456789");
  qsort(keys, count, sizeof *keys, compare_strings);
  for (size_t i = 0; i < count; i++) {
    distinct += i == 0 || strcmp(keys[i], keys[i - 1]) != 0;
    max_length = GNAW_MAX(max_length, strlen(keys[i]));
  }
  gnaw_note("%zu duplicates, %s", count - distinct,
            max_length == (size / 4 > 110 ? 3 : 2) ? "shortest" : "too long");
  GNAW_CHECK(distinct < size / 4);
}

GNAW_PROPERTY(total_length) {
  size_t count = 0, total = 0;
  GNAW_REPEAT("items", 0, size) {
    total += strlen(gnaw_string("key", 0, 4, "abc"));
    count++;
  }
  gnaw_note("%zu over, %zu extra items", total - size, count - size / 4);
  GNAW_CHECK(total < size);
}

/* Fills every list and string with increasing random values, and puts the failing values at a third
 * of the length. */
struct large_case_provider {
  struct gnaw_provider provider;
  struct gnaw_random random;
  size_t items;
  uint8_t *content;
};

static uint64_t provide_number(struct gnaw_provider *self, const struct gnaw_trace *trace,
                               const struct gnaw_draw *draw,
                               const struct gnaw_constraints *constraints) {
  (void)trace, (void)constraints;
  struct large_case_provider *large_case_provider = (struct large_case_provider *)self;
  if (strcmp(draw->site->name, "item") != 0) return draw->kind == GNAW_UINT ? size : size / 3;
  size_t position = large_case_provider->items++;
  if (position == size / 3 || position == size * 2 / 3) return position == size / 3 ? 12 : 34;
  return 1000 * (position + 1) + gnaw_get_random_below(&large_case_provider->random, 1000);
}

static struct gnaw_slice provide_string(struct gnaw_provider *self, const struct gnaw_trace *trace,
                                        const struct gnaw_draw *draw,
                                        const struct gnaw_constraints *constraints) {
  (void)trace, (void)constraints;
  struct large_case_provider *large_case_provider = (struct large_case_provider *)self;
  for (size_t i = 0; i < size; i++)
    large_case_provider->content[i] = (uint8_t)gnaw_get_random_below(
        &large_case_provider->random, draw->kind == GNAW_TEXT ? 128 : 256);
  for (size_t i = 0; i < 4; i++)
    large_case_provider->content[size / 3 + i] = (uint8_t)"\3\2\1\4"[i];
  return (struct gnaw_slice){large_case_provider->content, size};
}

static size_t provide_length(struct gnaw_provider *self, const struct gnaw_trace *trace,
                             const struct gnaw_span *repeat) {
  (void)self, (void)trace;
  return repeat->max;
}

static void open_large_case(struct fixture *fixture, const char *property, size_t start) {
  size = start;
  struct large_case_provider large_case_provider = {.provider = {.provide_number = provide_number,
                                                                 .provide_string = provide_string,
                                                                 .provide_length = provide_length},
                                                    .content = malloc(size)};
  open_fixture(fixture, property);
  assert_true(
      set_failing_input(fixture, &(struct gnaw_input){.provider = &large_case_provider.provider}));
  free(large_case_provider.content);
}

/* Returns the executions. The minimum is `head`, then `units` times `unit`, then `tail`. */
static uint64_t check_scale(const char *property, size_t start, const char *head, const char *unit,
                            size_t units, const char *tail) {
  struct fixture fixture;
  struct gnaw_byte_buffer minimum = {};
  gnaw_append_text(&minimum, head);
  while (units-- > 0) gnaw_append_text(&minimum, unit);
  gnaw_append_text(&minimum, tail);
  open_large_case(&fixture, property, start);
  clock_t start_time = clock();
  shrink_failure(&fixture, true, nullptr);
  print_message("%s from %zu: %llu executions, %llu failing, %.1f ms\n", property, start,
                (unsigned long long)fixture.result.executions, (unsigned long long)fixture.failures,
                (double)(clock() - start_time) * 1000 / CLOCKS_PER_SEC);
  if (!has_reached_minimum(&fixture, minimum.data))
    fail_msg("%s: %.200s", property, fixture.text.data);
  assert_false(fixture.result.is_cut_short);
  close_fixture(&fixture);
  gnaw_free_buffer(&minimum);
  return fixture.result.executions;
}

static void a_small_cause_takes_log_n_executions(void **) {
  assert_in_range(check_scale("two_in_a_list", 200, "[12, 34]", "", 0, ""), 1, 150);
  assert_in_range(check_scale("two_in_a_list", 20000, "[12, 34]", "", 0, ""), 1, 180);
  assert_in_range(check_scale("one_in_a_loop", 20000, "1 12", "", 0, ""), 1, 100);
  assert_in_range(check_scale("one_at_an_index", 20000, "[12] 0", "", 0, ""), 1, 200);
  assert_in_range(check_scale("word_in_a_buffer", 1 << 10, "'\\3\\2\\1\\4'", "", 0, ""), 1, 120);
  assert_in_range(check_scale("word_in_a_buffer", 1 << 20, "'\\3\\2\\1\\4'", "", 0, ""), 1, 150);
}

static void a_large_uniform_minimum_takes_log_n_executions(void **) {
  assert_in_range(check_scale("long_buffer", 35000, "'", "\\0", 10001, "'"), 1, 100);
  assert_in_range(check_scale("long_buffer", 700000, "'", "\\0", 200001, "'"), 1, 100);
  assert_in_range(check_scale("long_text", 20000, "'", "a", 10001, "'"), 1, 100);
  assert_in_range(check_scale("long_list", 20000, "[", "0, ", 5000, "0]"), 1, 100);
}

static void a_large_nonzero_minimum_takes_few_executions(void **) {
  assert_in_range(check_scale("many_large", 4000, "[", "3, ", 1000, "3]"), 1, 1000);
  assert_in_range(check_scale("many_nonzero", 4000, "'", "\\1", 1001, "'"), 1, 1000);
  struct gnaw_byte_buffer minimum = {};
  for (int i = 0; i < 300; i++) gnaw_append_format(&minimum, i ? ", %d" : "[%d", i);
  assert_in_range(check_scale("many_increasing", 600, minimum.data, "", 0, "]"), 1, 1500);
  gnaw_free_buffer(&minimum);
}

static uint64_t count_executions(const char *property, size_t length, const char *minimum) {
  size = length;
  struct fixture fixture;
  open_fixture(&fixture, property);
  assert_true(find_failure(&fixture, START_UNIFORM, 1, 100));
  assert_string_equal(shrink_failure(&fixture, true, nullptr), minimum);
  close_fixture(&fixture);
  return fixture.result.executions;
}

/* An execution takes time in proportion to the length, so the work then grows at most 20 times. */
static void ten_times_the_length_takes_at_most_twice_the_executions(void **) {
  static const char *const problems[][2] = {{"sum_threshold", "37 over"},
                                            {"negative_sum_threshold", "shortest"},
                                            {"double_sum_threshold", "1 over"},
                                            {"absolute_sum_threshold", "7 over"},
                                            {"distinct_positive_doubles", "0 unused, 0 gaps"},
                                            {"distinct_count", "0 duplicates, 0 gaps, 0 over"},
                                            {"distinct_strings", "0 duplicates, shortest"},
                                            {"total_length", "0 over, 0 extra items"}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(problems); i++)
    assert_in_range(count_executions(problems[i][0], 3000, problems[i][1]), 1,
                    2 * count_executions(problems[i][0], 300, problems[i][1]));
}

static void a_stop_keeps_a_failing_case(void **) {
  struct fixture fixture;
  open_large_case(&fixture, "long_list", 2000);
  fixture.stop_after = 12;
  assert_null(strchr(shrink_failure(&fixture, true, nullptr), '?'));
  assert_true(fixture.result.is_cut_short);
  assert_int_equal(fixture.result.executions, 11);
  assert_in_range(fixture.best.draw_count, 1003, 4000);
  close_fixture(&fixture);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_small_cause_takes_log_n_executions),
      cmocka_unit_test(a_large_uniform_minimum_takes_log_n_executions),
      cmocka_unit_test(a_large_nonzero_minimum_takes_few_executions),
      cmocka_unit_test(ten_times_the_length_takes_at_most_twice_the_executions),
      cmocka_unit_test(a_stop_keeps_a_failing_case),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
