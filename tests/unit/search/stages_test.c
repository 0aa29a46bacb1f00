/* The fuzzer on simulated programs, which set their own counters and report their own comparisons.
 */
#include "decoder/strings.h"
#include "search/fuzzer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#include <stdlib.h>
#include <string.h>

#define TYPED_STAGES "solve,local_solve,input_to_state"

typedef enum gnaw_validity simulated_program(struct gnaw_slice input);

static struct gnaw_observers *observers;
static struct gnaw_decoder *decoder;
static struct gnaw_fuzzer *fuzzer;
static uint8_t counters[64];

static int create_observers(void **) {
  observers = gnaw_allocate(1, sizeof *observers);
  decoder = gnaw_create_decoder(0, 0, GNAW_PRIVATE);
  gnaw_add_counter_module(&observers->edges, counters, sizeof counters, nullptr);
  return 0;
}

static int free_observers(void **) {
  gnaw_free_fuzzer(fuzzer);
  fuzzer = nullptr;
  gnaw_free_decoder(decoder);
  free(observers);
  return 0;
}

static void start_fuzzer(struct gnaw_fuzzer_config config) {
  if (fuzzer) gnaw_free_fuzzer(fuzzer);
  config.observers = observers;
  fuzzer = gnaw_create_fuzzer(&config);
  gnaw_seed_fuzzer(fuzzer, 1);
}

static enum gnaw_novelty execute(simulated_program *program, struct gnaw_input input) {
  memset(counters, 0, sizeof counters);
  counters[0] = 1;
  gnaw_begin_execution(fuzzer);
  gnaw_start_decoding(decoder, &input);
  struct gnaw_slice bytes =
      gnaw_decode_string(decoder, &(struct gnaw_constraints){.location = "",
                                                             .name = "file",
                                                             .kind = GNAW_BYTES,
                                                             .flags = GNAW_WHOLE_FILE,
                                                             .max = 4096});
  gnaw_finish_decoding(decoder);
  return gnaw_end_execution(fuzzer, &decoder->trace, program(bytes));
}

static enum gnaw_novelty execute_seed(simulated_program *program, const void *data, size_t size) {
  return execute(program, (struct gnaw_input){.bytes = {data, size}, .is_raw = true});
}

/* Returns whether `edge` is covered within `budget` executions. */
static bool search_for_edge(simulated_program *program, uint32_t edge, unsigned budget) {
  static uint8_t buffer[4096];
  for (; budget > 0 && !gnaw_is_edge_covered(fuzzer, edge); budget--) {
    struct gnaw_byte_writer out = {buffer, 0, sizeof buffer};
    gnaw_write_next_input(fuzzer, &out);
    execute(program, (struct gnaw_input){.bytes = {out.data, out.size}});
  }
  return gnaw_is_edge_covered(fuzzer, edge);
}

static uint64_t count_tries(const char *name) {
  unsigned index = 0;
  while (strcmp(gnaw_get_origin_statistics(fuzzer, index)->name, name) != 0) index++;
  return gnaw_get_origin_statistics(fuzzer, index)->try_count;
}

/* Covers `edge` if the operands are equal. */
static bool compare(uint32_t edge, uint32_t a, uint32_t b, enum gnaw_operand_kind operands) {
  observers->cmp.hook_call_count++;
  if (gnaw_should_record_cmp(&observers->cmp, a, b, edge, 4))
    gnaw_record_integer_cmp(&observers->cmp, a, b, edge, 4, operands);
  counters[edge] = a == b;
  return a == b;
}

static enum gnaw_validity check_deep_field(struct gnaw_slice input) {
  if (!(counters[1] = input.size == 2000)) return GNAW_INPUT_VALID;
  for (uint32_t i = 0; i < 4; i++)
    compare(2 + i, 0x10203040 + i, gnaw_load32(input.data + 1237 + 50 * i), GNAW_CONSTANT_FIRST);
  return GNAW_INPUT_VALID;
}

static void colorization_locates_a_field_among_zeros(void **) {
  static const uint8_t zeros[2000];
  for (int is_enabled = 0; is_enabled < 2; is_enabled++) {
    start_fuzzer((struct gnaw_fuzzer_config){
        .disabled_mutators = is_enabled ? "havoc," TYPED_STAGES : "colorize,havoc," TYPED_STAGES});
    execute_seed(check_deep_field, zeros, sizeof zeros);
    assert_int_equal(search_for_edge(check_deep_field, 2, 600), is_enabled);
  }
}

static enum gnaw_validity check_checksum(struct gnaw_slice input) {
  counters[10] = input.size >= 12;
  if (input.size < 12 ||
      !compare(1, gnaw_load32(input.data),
               (uint32_t)gnaw_hash_bytes(input.data + 4, input.size - 4), GNAW_TWO_VARIABLES))
    return GNAW_INPUT_VALID;
  if (compare(2, 0x11223344, gnaw_load32(input.data + 4), GNAW_CONSTANT_FIRST))
    compare(3, 0x55667788, gnaw_load32(input.data + 8), GNAW_CONSTANT_FIRST);
  return GNAW_INPUT_VALID;
}

static void a_checksum_is_repaired_after_each_patch(void **) {
  for (int is_enabled = 0; is_enabled < 2; is_enabled++) {
    start_fuzzer((struct gnaw_fuzzer_config){
        .disabled_mutators = is_enabled ? "havoc," TYPED_STAGES : "checksum,havoc," TYPED_STAGES});
    execute_seed(check_checksum, "0123456789abcdef", 16);
    assert_int_equal(search_for_edge(check_checksum, 3, 2000), is_enabled);
  }
}

static size_t min_marked_size;

static enum gnaw_validity find_marker(struct gnaw_slice input) {
  if (memmem(input.data, input.size, "<marker>", 8))
    min_marked_size = GNAW_MIN(min_marked_size, input.size), counters[1] = 1;
  return GNAW_INPUT_VALID;
}

static void trimming_deletes_what_a_new_edge_does_not_need(void **) {
  char seed[300];
  memset(seed, '.', sizeof seed);
  memcpy(seed + 123, "<marker>", 8); /* NOLINT(bugprone-not-null-terminated-result) */
  min_marked_size = SIZE_MAX;
  start_fuzzer((struct gnaw_fuzzer_config){.disabled_mutators = "havoc,trim,string," TYPED_STAGES});
  execute_seed(find_marker, seed, sizeof seed);
  search_for_edge(find_marker, 2, 300);
  assert_int_equal(min_marked_size, 8);
}

static uint8_t unstable_count;

static enum gnaw_validity hit_unstable_edge(struct gnaw_slice) {
  counters[1] = unstable_count;
  unstable_count = 0;
  return GNAW_INPUT_VALID;
}

static void an_edge_that_does_not_recur_is_ignored(void **) {
  start_fuzzer((struct gnaw_fuzzer_config){});
  unstable_count = 1;
  execute_seed(hit_unstable_edge, "seed", 4);
  search_for_edge(hit_unstable_edge, 2, 50);
  unstable_count = 100;
  assert_int_equal(execute_seed(hit_unstable_edge, "next", 4), GNAW_NOTHING_NEW);
}

static enum gnaw_validity reject_input(struct gnaw_slice) { return GNAW_INPUT_REJECTED; }

static void a_rejected_input_adds_no_coverage_and_no_entry(void **) {
  start_fuzzer((struct gnaw_fuzzer_config){});
  execute_seed(reject_input, "seed", 4);
  assert_false(search_for_edge(reject_input, 0, 200));
  assert_int_equal(gnaw_get_fuzzer_progress(fuzzer).corpus_size, 0);
}

static void a_restarted_fuzzer_imports_its_inputs_and_does_not_trim_them_again(void **) {
  struct gnaw_fuzzer_config config = {.shared_corpus = gnaw_create_shared_queue(1 << 20),
                                      .metadata = gnaw_create_search_metadata(GNAW_SHARED),
                                      .disabled_mutators = "havoc," TYPED_STAGES};
  start_fuzzer(config);
  execute_seed(check_checksum, "0123456789abcdef", 16);
  assert_true(search_for_edge(check_checksum, 3, 2000));
  search_for_edge(check_checksum, 4, 500);
  start_fuzzer(config);
  execute_seed(check_checksum, "0123456789abcdef", 16);
  assert_true(search_for_edge(check_checksum, 3, 20));
  search_for_edge(check_checksum, 4, 100);
  assert_int_equal(count_tries("byte_trim"), 0);
  start_fuzzer((struct gnaw_fuzzer_config){});
  gnaw_free_shared_queue(config.shared_corpus);
  gnaw_free_search_metadata(config.metadata);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, create_observers, free_observers)

int main() {
  const struct CMUnitTest tests[] = {
      TEST(colorization_locates_a_field_among_zeros),
      TEST(a_checksum_is_repaired_after_each_patch),
      TEST(trimming_deletes_what_a_new_edge_does_not_need),
      TEST(an_edge_that_does_not_recur_is_ignored),
      TEST(a_rejected_input_adds_no_coverage_and_no_entry),
      TEST(a_restarted_fuzzer_imports_its_inputs_and_does_not_trim_them_again),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
