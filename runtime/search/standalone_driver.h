/* Drives the fuzzer in the test program, which has no libFuzzer. */
#ifndef GNAW_SEARCH_STANDALONE_DRIVER_H
#define GNAW_SEARCH_STANDALONE_DRIVER_H

#include "search/fuzzer.h"

struct gnaw_search_config {
  uint64_t seed;
  uint64_t cases; /* the budget, or UINT64_MAX when only time bounds the run */
  uint64_t done;  /* the cases that earlier workers have run */
  /* Choice bytes worth mutating. It starts with the corpus, and all jobs share it. */
  struct gnaw_shared_queue *shared_corpus;
  struct gnaw_search_metadata *metadata; /* may be nullptr */
  struct gnaw_slice dictionary;          /* the text of a libFuzzer dictionary; may be empty */
  uint32_t max_draws;                    /* of a case; 0 for the default */
};

struct gnaw_search;

struct gnaw_search *gnaw_create_search(const struct gnaw_search_config *config);
void gnaw_free_search(struct gnaw_search *search);

/* Begins an execution: run `input` at once. It is valid until the next call. */
void gnaw_get_next_search_input(struct gnaw_search *search, struct gnaw_input *input);

/* `is_valid` is false for a case that was discarded, or that failed as a bug already reported. */
void gnaw_end_search_execution(struct gnaw_search *search, const struct gnaw_trace *trace,
                               bool is_valid);

struct gnaw_search_progress gnaw_get_search_progress(const struct gnaw_search *search);

#endif
