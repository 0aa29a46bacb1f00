#include "search/edge_scheduler.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <stdlib.h>

static struct gnaw_corpus corpus;
static struct gnaw_edge_scheduler scheduler;

static int create_scheduler(void **) {
  scheduler = (struct gnaw_edge_scheduler){.corpus = &corpus};
  return 0;
}

static int free_scheduler(void **) {
  gnaw_free_edge_scheduler(&scheduler);
  return corpus.entry_count != 0 || corpus.byte_count != 0;
}

/* Schedules an input that covers the edges in [first_edge, end_edge). Returns nullptr if the
 * corpus refuses it. The result is valid only while the scheduler holds it. */
static const struct gnaw_corpus_entry *add_input(uint32_t size, uint32_t cost, bool is_valid,
                                                 uint32_t first_edge, uint32_t end_edge) {
  struct gnaw_trace trace = {.choices = gnaw_allocate(size, 1), .choices_size = size};
  struct gnaw_corpus_entry *entry = gnaw_create_corpus_entry(&corpus, &trace, is_valid, cost);
  free(trace.choices);
  struct gnaw_edge_hit hits[16];
  for (uint32_t edge = first_edge; edge < end_edge; edge++)
    hits[edge - first_edge] = (struct gnaw_edge_hit){.edge = edge};
  if (entry) gnaw_schedule_entry(&scheduler, entry, hits, end_edge - first_edge);
  gnaw_release_entry(&corpus, entry);
  return entry;
}

static unsigned count_selections(uint32_t edge) {
  struct gnaw_random random = {1};
  unsigned count = 0;
  for (int i = 0; i < 1000; i++) {
    struct gnaw_covered_edge *selected = gnaw_select_rare_edge(&scheduler, &random, 12);
    selected->selection_count++;
    count += selected->edge == edge;
  }
  return count;
}

static void a_smaller_input_replaces_and_frees_a_larger_one(void **) {
  add_input(100, 1000, true, 0, 2);
  const struct gnaw_corpus_entry *smaller = add_input(10, 900, true, 0, 2);
  assert_ptr_equal(scheduler.covered.items[1].smallest, smaller);
  assert_int_equal(corpus.entry_count, 1);
}

static void a_valid_input_replaces_a_smaller_discarded_one(void **) {
  add_input(10, 1000, false, 0, 1);
  const struct gnaw_corpus_entry *valid = add_input(100, 1000, true, 0, 1);
  assert_ptr_equal(scheduler.covered.items[0].smallest, valid);
}

static void an_edge_keeps_its_broadest_input_beside_its_smallest(void **) {
  const struct gnaw_corpus_entry *broad = add_input(100, 2000, true, 0, 10);
  const struct gnaw_corpus_entry *small = add_input(10, 1000, true, 0, 1);
  assert_ptr_equal(scheduler.covered.items[0].smallest, small);
  assert_ptr_equal(scheduler.covered.items[0].broadest, broad);
}

static void a_rare_edge_is_selected_more_often(void **) {
  add_input(10, 1000, true, 0, 2);
  for (int i = 0; i < 100; i++)
    gnaw_count_edge_hits(&scheduler, &(struct gnaw_edge_hit){.edge = 0}, 1);
  assert_in_range(count_selections(1), 900, 990);
}

static void an_edge_with_a_slow_input_is_selected_less_often(void **) {
  add_input(10, 1000, true, 0, 1);
  add_input(10, 20000, true, 1, 2);
  assert_in_range(count_selections(1), 20, 100);
}

static void large_inputs_stay_within_the_memory_limit_and_leave_space_for_small_ones(void **) {
  for (uint32_t edge = 0; edge < 100; edge++) add_input(1 << 20, 1000, true, edge, edge + 1);
  assert_true(corpus.byte_count <= GNAW_MAX_CORPUS_BYTES);
  assert_non_null(add_input(1000, 1000, true, 100, 101));
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_scheduler, free_scheduler)

int main() {
  const struct CMUnitTest tests[] = {
      TEST(a_smaller_input_replaces_and_frees_a_larger_one),
      TEST(a_valid_input_replaces_a_smaller_discarded_one),
      TEST(an_edge_keeps_its_broadest_input_beside_its_smallest),
      TEST(a_rare_edge_is_selected_more_often),
      TEST(an_edge_with_a_slow_input_is_selected_less_often),
      TEST(large_inputs_stay_within_the_memory_limit_and_leave_space_for_small_ones),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
