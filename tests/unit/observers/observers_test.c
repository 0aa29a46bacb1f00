#include "observers/observers.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <stdlib.h>

static int create_observers(void **state) {
  *state = gnaw_allocate(1, sizeof(struct gnaw_observers));
  return 0;
}

static int free_observers(void **state) {
  free(*state);
  return 0;
}

/* The module has two whole vectors and a tail, so that both forms of the scan run. */
static void the_scan_finds_exactly_the_unknown_bucket_at_any_offset(void **state) {
  struct gnaw_edge_observer *edges = &((struct gnaw_observers *)*state)->edges;
  uint8_t counters[75] = {}, known[75] = {};
  gnaw_add_counter_module(edges, counters, sizeof counters, nullptr);
  for (size_t edge = 0; edge < sizeof counters; edge++) {
    for (unsigned count = 1; count < 256; count++) {
      counters[edge] = (uint8_t)count;
      uint8_t bit = (uint8_t)(1 << gnaw_get_hit_bucket(counters[edge]));
      known[edge] = bit;
      assert_false(gnaw_has_unknown_bucket(edges, known));
      known[edge] = (uint8_t)~bit;
      assert_true(gnaw_has_unknown_bucket(edges, known));
    }
    counters[edge] = 0;
  }
}

static void edges_are_numbered_across_modules(void **state) {
  struct gnaw_edge_observer *edges = &((struct gnaw_observers *)*state)->edges;
  const uint8_t first[9] = {[8] = 3}, second[40] = {[0] = 1, [39] = 200};
  gnaw_add_counter_module(edges, first, sizeof first, nullptr);
  gnaw_add_counter_module(edges, second, sizeof second, nullptr);
  gnaw_add_counter_module(edges, first, sizeof first, nullptr);
  struct gnaw_edge_hit hits[49];
  assert_int_equal(gnaw_list_edge_hits(edges, hits), 3);
  assert_int_equal(hits[1].edge, 9);
  assert_int_equal(hits[2].edge, 48);
  assert_int_equal(hits[2].bucket, 7);
  assert_int_equal(gnaw_get_hit_count(edges, 8), 3);
}

static void record_comparisons(struct gnaw_cmp_observer *cmp, enum gnaw_cmp_mode mode) {
  static const uint64_t values[] = {1, 1, 2, 50};
  gnaw_start_cmp_observer(cmp, mode);
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(values); i++)
    if (gnaw_should_record_cmp(cmp, 50, values[i], 7, 4))
      gnaw_record_integer_cmp(cmp, 50, values[i], 7, 4, GNAW_CONSTANT_FIRST);
}

static void each_mode_logs_its_own_subset_of_comparisons(void **state) {
  struct gnaw_cmp_observer *cmp = &((struct gnaw_observers *)*state)->cmp;
  static const struct {
    enum gnaw_cmp_mode mode;
    uint32_t count;
  } rows[] = {{GNAW_CMP_OFF, 0},      {GNAW_CMP_WATCHED, 0},  {GNAW_CMP_UNSOLVED, 2},
              {GNAW_CMP_UNSOLVED, 0}, {GNAW_CMP_DISTINCT, 2}, {GNAW_CMP_SEQUENCE, 4},
              {GNAW_CMP_DISTANCES, 0}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(rows); i++) {
    record_comparisons(cmp, rows[i].mode);
    assert_int_equal(cmp->log.count, rows[i].count);
  }
  gnaw_watch_cmp_site(cmp, 7);
  record_comparisons(cmp, GNAW_CMP_WATCHED);
  assert_int_equal(cmp->log.count, 2);
}

static void a_discarded_execution_leaves_its_state_new(void **state) {
  struct gnaw_user_observer *user = &((struct gnaw_observers *)*state)->user;
  static const struct {
    bool is_valid, is_new;
  } executions[] = {{false, false}, {true, true}, {true, false}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(executions); i++) {
    gnaw_record_state(user, "mode", 3);
    assert_int_equal(gnaw_finalize_user_feedback(user, executions[i].is_valid).has_new_state,
                     executions[i].is_new);
  }
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_observers, free_observers)

int main() {
  const struct CMUnitTest tests[] = {
      TEST(the_scan_finds_exactly_the_unknown_bucket_at_any_offset),
      TEST(edges_are_numbered_across_modules),
      TEST(each_mode_logs_its_own_subset_of_comparisons),
      TEST(a_discarded_execution_leaves_its_state_new),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
