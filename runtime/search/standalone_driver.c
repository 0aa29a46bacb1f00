#include "search/standalone_driver.h"

#include <stdlib.h>

struct gnaw_search {
  struct gnaw_fuzzer *fuzzer;
  uint8_t *input_buffer;
  bool has_executed;
};

struct gnaw_search *gnaw_create_search(const struct gnaw_search_config *config) {
  struct gnaw_search *search = gnaw_allocate(1, sizeof *search);
  search->input_buffer = gnaw_map_pages(GNAW_MAX_CHOICES_SIZE, GNAW_PRIVATE);
  search->fuzzer = gnaw_create_fuzzer(
      &(struct gnaw_fuzzer_config){.observers = &gnaw_process_observers,
                                   .dictionary = config->dictionary,
                                   .disabled_mutators = getenv("GNAW_DISABLE_MUTATORS"),
                                   .shared_corpus = config->shared_corpus,
                                   .metadata = config->metadata,
                                   .max_draws = config->max_draws,
                                   .may_read_clock = config->cases == UINT64_MAX,
                                   .can_use_provider = true,
                                   .first_case_number = config->done});
  gnaw_seed_fuzzer(search->fuzzer, gnaw_mix_bits(config->seed) + config->done);
  /* The first case is the simplest, unless an earlier worker has run it. */
  search->has_executed = config->done > 0;
  return search;
}

void gnaw_free_search(struct gnaw_search *search) {
  if (!search) return;
  gnaw_free_fuzzer(search->fuzzer);
  gnaw_unmap_pages(search->input_buffer, GNAW_MAX_CHOICES_SIZE);
  free(search);
}

void gnaw_get_next_search_input(struct gnaw_search *search, struct gnaw_input *input) {
  struct gnaw_byte_writer out = {search->input_buffer, 0, GNAW_MAX_CHOICES_SIZE};
  *input = (struct gnaw_input){};
  if (search->has_executed) input->provider = gnaw_write_next_input(search->fuzzer, &out);
  search->has_executed = true;
  input->bytes = (struct gnaw_slice){out.data, out.size};
  gnaw_start_tracing_edges(&gnaw_process_observers.edges);
  gnaw_begin_execution(search->fuzzer);
}

void gnaw_end_search_execution(struct gnaw_search *search, const struct gnaw_trace *trace,
                               bool is_valid) {
  gnaw_stop_tracing_edges(&gnaw_process_observers.edges);
  gnaw_end_execution(search->fuzzer, trace, is_valid ? GNAW_INPUT_VALID : GNAW_INPUT_DISCARDED);
}

struct gnaw_search_progress gnaw_get_search_progress(const struct gnaw_search *search) {
  return gnaw_get_fuzzer_progress(search->fuzzer);
}
