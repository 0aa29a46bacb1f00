/* The search that both programs use. For each execution a driver calls gnaw_write_next_input (or
 * runs an input of its own), gnaw_begin_execution and gnaw_end_execution. */
#ifndef GNAW_SEARCH_FUZZER_H
#define GNAW_SEARCH_FUZZER_H

#include "base/shared_queue.h"
#include "decoder/decoder.h"
#include "observers/observers.h"
#include "search/progress.h"
#include "trace/byte_writer.h"

/* See metadata.h. It is created before workers are forked, and they all share it. */
struct gnaw_search_metadata;
struct gnaw_search_metadata *gnaw_create_search_metadata(enum gnaw_sharing sharing);
void gnaw_free_search_metadata(struct gnaw_search_metadata *metadata);

struct gnaw_fuzzer_config {
  struct gnaw_observers *observers;
  struct gnaw_slice dictionary;  /* the text of a libFuzzer dictionary; may be empty */
  const char *disabled_mutators; /* comma-separated names, or nullptr */
  /* Each of these may be nullptr. */
  struct gnaw_shared_queue *shared_corpus;
  struct gnaw_search_metadata *metadata;
  uint32_t max_draws;    /* of a case; 0 for the default */
  bool may_read_clock;   /* to avoid slow byte inputs; the seed then no longer repeats such a run */
  bool can_use_provider; /* the driver can execute a provider instead of bytes */
  uint64_t first_case_number; /* the cases that earlier workers have run */
};

struct gnaw_fuzzer;

/* A process has one fuzzer at a time, since it has one set of observers. */
struct gnaw_fuzzer *gnaw_create_fuzzer(const struct gnaw_fuzzer_config *config);
void gnaw_free_fuzzer(struct gnaw_fuzzer *fuzzer);

/* Without `may_read_clock`, the same seed and executions give the same inputs. */
void gnaw_seed_fuzzer(struct gnaw_fuzzer *fuzzer, uint64_t seed);

/* Writes the choice bytes of the next input to the empty `out`, or returns a provider of its values
 * if the configuration allows. Without a provider, call it only after an execution. */
struct gnaw_provider *gnaw_write_next_input(struct gnaw_fuzzer *fuzzer,
                                            struct gnaw_byte_writer *out);

void gnaw_begin_execution(struct gnaw_fuzzer *fuzzer);

enum gnaw_validity : uint8_t {
  GNAW_INPUT_VALID,
  GNAW_INPUT_DISCARDED, /* its coverage counts, but less than a valid input's */
  GNAW_INPUT_REJECTED,  /* it must not enter the corpus */
};

enum gnaw_novelty : uint8_t {
  GNAW_NOTHING_NEW,
  GNAW_NEW_COVERAGE,
  GNAW_NEW_WITHOUT_COVERAGE, /* a state, a score, or the first valid input with some coverage */
};

/* `trace` must stay valid until the next execution begins. */
enum gnaw_novelty gnaw_end_execution(struct gnaw_fuzzer *fuzzer, const struct gnaw_trace *trace,
                                     enum gnaw_validity validity);

struct gnaw_search_progress gnaw_get_fuzzer_progress(const struct gnaw_fuzzer *fuzzer);
bool gnaw_is_edge_covered(const struct gnaw_fuzzer *fuzzer, uint32_t edge);

struct gnaw_origin_statistics {
  const char *name;
  uint64_t try_count, find_count, cost;
};

/* Returns the counts of stage or mutator `index`, or nullptr past the last one. */
const struct gnaw_origin_statistics *gnaw_get_origin_statistics(const struct gnaw_fuzzer *fuzzer,
                                                                unsigned index);

#endif
