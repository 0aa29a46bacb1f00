#include "libfuzzer/custom_mutator.h"

#include "cli/engine_flags.h"
#include "crash/leak_tracker.h"
#include "decoder/raw_input.h"
#include "execution/raw_target.h"
#include "libfuzzer/counter_modules.h"
#include "libfuzzer/detect_engine.h"
#include "libfuzzer/extra_counters.h"
#include "libfuzzer/stack_depth.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Other engines define it weakly or not at all. */
[[gnu::weak]] size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

constexpr uint64_t MODULE_SEARCH_PERIOD = 1024;
constexpr uint64_t MIN_SAVE_INTERVAL = 512;
constexpr uint64_t START_UP_EXECUTIONS = 2048;
constexpr uint32_t SMALL_EDGE_COUNT = 256;
constexpr size_t MAX_ROUTINE_INPUT_SIZE = 1 << 20;

/* LLVMFuzzerCustomMutator has no context argument. */
static struct libfuzzer_driver {
  struct gnaw_fuzzer *fuzzer; /* nullptr under another engine */
  bool uses_value_profile;
  bool has_executed, has_mutated;
  bool is_minimizing; /* or for another reason only mutates the input that it is given */
  bool is_file;       /* inputs are a file and a trailer, and not choice bytes */
  bool is_delegated;  /* libFuzzer mutates this chain of inputs itself */
  enum { NO_MUTANT, MUTANT_WRITTEN, MUTANT_EXECUTED } phase;
  bool is_repeated;         /* libFuzzer is executing the last mutant again, to check for leaks */
  struct gnaw_slice mutant; /* in libFuzzer's buffer */
  uint64_t mutant_hash;
  uint64_t execution_count, last_save;
  uint32_t edge_count;
  struct gnaw_random random;
  uint8_t *choices; /* the choice bytes of the next input */
} driver;

static void print_origin_statistics(void) {
  const struct gnaw_origin_statistics *statistics;
  for (unsigned i = 0; (statistics = gnaw_get_origin_statistics(driver.fuzzer, i)); i++)
    fprintf(stderr, "gnaw::%-19s %10" PRIu64 " tries %6" PRIu64 " finds %13" PRIu64 " cost\n",
            statistics->name, statistics->try_count, statistics->find_count, statistics->cost);
}

void gnaw_start_custom_mutator(struct gnaw_fuzzer_config config, int argc, char **argv) {
  if (!gnaw_is_engine_libfuzzer()) return;
  struct gnaw_string_list flags = {.items = argv + 1, .count = (size_t)argc - 1};
  config.observers = &gnaw_process_observers;
  config.disabled_mutators = getenv("GNAW_DISABLE_MUTATORS");
  driver = (struct libfuzzer_driver){
      .fuzzer = gnaw_create_fuzzer(&config),
      .uses_value_profile = gnaw_get_engine_number(&flags, "use_value_profile", 0) != 0,
      .choices = gnaw_map_pages(GNAW_MAX_CHOICES_SIZE + GNAW_TRAILER_MARK_SIZE, GNAW_PRIVATE)};
  if (gnaw_get_engine_number(&flags, "print_final_stats", 0)) atexit(print_origin_statistics);
  gnaw_prefault_engine_tables();
}

void gnaw_begin_libfuzzer_execution(struct gnaw_slice input) {
  if (!driver.fuzzer) return;
  driver.is_repeated = driver.phase == MUTANT_EXECUTED && input.size == driver.mutant.size &&
                       gnaw_are_bytes_equal(input.data, driver.mutant.data, input.size);
  if (driver.is_repeated) return;
  if (driver.phase == MUTANT_EXECUTED) driver.phase = NO_MUTANT;
  /* libFuzzer's hooks can take half of the time, and only its own mutators need them. */
  gnaw_process_observers.cmp.skips_forwarding = driver.has_mutated && !driver.uses_value_profile;
  gnaw_begin_execution(driver.fuzzer);
}

/* Saving an input costs as much as many executions. So one that has only new hit counts is not
 * saved right after another, if it is a file or if any run finds those counts as it starts. No huge
 * input is saved for hit counts. */
static bool should_save_input(enum gnaw_novelty novelty, size_t size) {
  if (novelty == GNAW_NOTHING_NEW) return false;
  uint32_t edge_count = gnaw_get_fuzzer_progress(driver.fuzzer).edge_count;
  bool is_throttled =
      driver.is_file ? edge_count > SMALL_EDGE_COUNT : driver.execution_count < START_UP_EXECUTIONS;
  if (edge_count == driver.edge_count && novelty == GNAW_NEW_COVERAGE &&
      (size > MAX_ROUTINE_INPUT_SIZE ||
       (is_throttled && driver.execution_count - driver.last_save < MIN_SAVE_INTERVAL)))
    return false;
  driver.edge_count = edge_count;
  driver.last_save = driver.execution_count;
  return true;
}

int gnaw_end_libfuzzer_execution(struct gnaw_slice input, const struct gnaw_trace *trace,
                                 bool is_valid) {
  enum gnaw_validity validity = gnaw_is_raw_input_rejected() ? GNAW_INPUT_REJECTED
                                : is_valid                   ? GNAW_INPUT_VALID
                                                             : GNAW_INPUT_DISCARDED;
  int default_result = validity == GNAW_INPUT_REJECTED ? -1 : 0;
  if (!driver.fuzzer || driver.is_repeated) return default_result;
  /* libFuzzer never keeps the empty input, so its coverage stays new for the next one. */
  if (input.size == 0) validity = GNAW_INPUT_REJECTED;
  bool is_mutant = driver.phase == MUTANT_WRITTEN;
  driver.phase = is_mutant ? MUTANT_EXECUTED : NO_MUTANT;
  driver.has_executed = true;
  driver.is_file |= gnaw_starts_with_file(trace);
  /* The target may have loaded a library. */
  if (!driver.has_mutated || driver.execution_count++ % MODULE_SEARCH_PERIOD == 0) {
    gnaw_find_counter_modules(&gnaw_process_observers.edges);
    gnaw_add_extra_counters(&gnaw_process_observers.edges);
  }
  if (validity != GNAW_INPUT_REJECTED) gnaw_count_stack_depth(&gnaw_process_observers.edges);
  enum gnaw_novelty novelty = gnaw_end_execution(driver.fuzzer, trace, validity);
  if (novelty == GNAW_NEW_WITHOUT_COVERAGE)
    gnaw_set_unused_extra_counter(gnaw_hash_bytes(input.data, input.size));
  bool should_save = should_save_input(novelty, input.size);
  /* From LLVM 15, -1 also spares libFuzzer its own scan of the counters. */
  return !is_mutant || driver.uses_value_profile ? default_result : should_save ? 0 : -1;
}

/* For when there is no trace to mutate, or the result must be shorter than `size`. */
static size_t mutate_without_trace(uint8_t *data, size_t size, size_t max_size) {
  if (size > max_size && size > 1) {
    size_t removed =
        size - max_size - 1 + (size_t)gnaw_get_random_magnitude(&driver.random, max_size);
    size_t offset = (size_t)gnaw_get_random_below(&driver.random, size - removed + 1);
    memmove(data + offset, data + offset + removed, size - offset - removed);
    return size - removed;
  }
  size = LLVMFuzzerMutate ? LLVMFuzzerMutate(data, size, GNAW_MIN(max_size, 2 * size + 16)) : 0;
  if (size == 0) data[size++] = (uint8_t)gnaw_get_random_bits(&driver.random);
  return size;
}

static size_t write_next_input(uint8_t *data, size_t max_size) {
  /* A mutator omits a number that does not fit, though its low bytes would. */
  size_t capacity = max_size + (driver.is_file ? GNAW_SIZE_PREFIX : sizeof(uint64_t) - 1);
  struct gnaw_byte_writer out = {driver.choices, 0, GNAW_MIN(capacity, GNAW_MAX_CHOICES_SIZE)};
  gnaw_write_next_input(driver.fuzzer, &out);
  /* A trailer that exceeds `max_size` is cut, and the bytes are then all read as the file. */
  if (driver.is_file)
    out.size = gnaw_encode_file_choices((struct gnaw_slice){out.data, out.size}, out.data);
  out.size = GNAW_MIN(out.size, max_size);
  memcpy(data, out.data, out.size);
  /* A size of 0 would mean failure, and a zero byte is the simplest case too. */
  if (out.size == 0) data[out.size++] = 0;
  return out.size;
}

/* Only libFuzzer knows its value profile, so it mutates a quarter of its chains from its own
 * corpus. A chain continues while it passes back the last mutant. */
static bool should_delegate(const uint8_t *data, size_t size) {
  if (!driver.uses_value_profile) return false;
  if (gnaw_hash_bytes(data, size) != driver.mutant_hash)
    driver.is_delegated = gnaw_one_in(&driver.random, 4);
  return driver.is_delegated;
}

size_t gnaw_run_custom_mutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  /* That Centipede mutates in a process that executes nothing. Given 0, it uses its built-in
   * mutator instead, which alone has its dictionary and comparison operands. */
  if (max_size == 0 || gnaw_is_engine_early_centipede()) return 0;
  if (!driver.has_mutated) {
    driver.random.state = seed;
    if (driver.fuzzer) gnaw_seed_fuzzer(driver.fuzzer, seed);
  }
  driver.has_mutated = true;
  /* -minimize_crash mutates before any execution, and asks for a shorter input. */
  driver.is_minimizing |= !driver.has_executed || size > max_size;
  bool is_own = !driver.is_minimizing && !should_delegate(data, size);
  size = is_own ? write_next_input(data, max_size) : mutate_without_trace(data, size, max_size);
  driver.phase = is_own ? MUTANT_WRITTEN : NO_MUTANT;
  driver.mutant = (struct gnaw_slice){data, size};
  if (driver.uses_value_profile) driver.mutant_hash = gnaw_hash_bytes(data, size);
  return size;
}

struct gnaw_search_progress gnaw_get_custom_mutator_progress(void) {
  if (!driver.fuzzer) return (struct gnaw_search_progress){};
  struct gnaw_search_progress progress = gnaw_get_fuzzer_progress(driver.fuzzer);
  progress.edge_count -= gnaw_count_stack_depth_features();
  return progress;
}

void gnaw_visit_instrumented_edges(gnaw_edge_visitor *visit, void *context) {
  struct gnaw_edge_observer *edges = &gnaw_process_observers.edges;
  gnaw_find_counter_modules(edges);
  for (const struct gnaw_counter_module *module = edges->modules;
       module < edges->modules + edges->module_count; module++)
    for (uint32_t i = 0; module->pcs && i < module->edge_count; i++)
      visit(context, module->pcs[i].pc, module->pcs[i].flags & 1,
            driver.fuzzer && gnaw_is_edge_covered(driver.fuzzer, module->first_edge + i));
}
