#include "search/profile_table.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <stdlib.h>

constexpr uint32_t EDGE_COUNT = 4;

static void record_case(struct gnaw_profile_table *table, uint64_t seed,
                        const uint8_t counters[EDGE_COUNT]) {
  struct gnaw_edge_observer *edges = gnaw_allocate(1, sizeof *edges);
  struct gnaw_edge_hit hits[EDGE_COUNT];
  gnaw_add_counter_module(edges, counters, EDGE_COUNT, nullptr);
  gnaw_record_profile(table, &(struct gnaw_case_profile){.seed = seed}, edges, hits,
                      gnaw_list_edge_hits(edges, hits));
  free(edges);
}

/* Frees `table`, and returns how many of 100 selections have `seed`. */
static unsigned count_selections(struct gnaw_profile_table *table, uint64_t seed) {
  struct gnaw_random random = {1};
  unsigned count = 0;
  for (int i = 0; i < 100; i++) {
    struct gnaw_case_profile profile = {};
    gnaw_select_profile(table, &random, &profile);
    count += profile.seed == seed;
  }
  gnaw_free_profile_table(table);
  return count;
}

static void the_profile_that_hits_a_rare_edge_most_often_is_preferred(void **) {
  struct gnaw_profile_table table = {};
  record_case(&table, 1, (uint8_t[]){200, 200, 200, 1});
  record_case(&table, 2, (uint8_t[]){100, 100, 100, 3});
  record_case(&table, 3, (uint8_t[]){100, 100, 100, 2});
  assert_in_range(count_selections(&table, 2), 65, 99);
}

static void a_case_with_more_edges_outweighs_a_higher_hit_count(void **) {
  struct gnaw_profile_table table = {};
  record_case(&table, 1, (uint8_t[]){1, 1, 1, 2});
  record_case(&table, 2, (uint8_t[]){0, 0, 0, 9});
  assert_int_equal(count_selections(&table, 1), 100);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_profile_that_hits_a_rare_edge_most_often_is_preferred),
      cmocka_unit_test(a_case_with_more_edges_outweighs_a_higher_hit_count),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
