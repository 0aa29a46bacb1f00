/* Drives the fuzzer from libFuzzer: it supplies each input as a custom mutator, and decides from
 * the coverage counters which inputs libFuzzer gets to keep. */
#ifndef GNAW_LIBFUZZER_CUSTOM_MUTATOR_H
#define GNAW_LIBFUZZER_CUSTOM_MUTATOR_H

#include "search/fuzzer.h"

/* Once, before the first input. `argv` is what libFuzzer will parse. The `observers` and
 * `disabled_mutators` of `config` are set here. */
void gnaw_start_custom_mutator(struct gnaw_fuzzer_config config, int argc, char **argv);

/* Around every execution of an input that does not end the process. The second returns the value
 * for libFuzzer's callback to return. */
void gnaw_begin_libfuzzer_execution(struct gnaw_slice input);
int gnaw_end_libfuzzer_execution(struct gnaw_slice input, const struct gnaw_trace *trace,
                                 bool is_valid);

/* As LLVMFuzzerCustomMutator. It may be called without a start, under another engine. */
size_t gnaw_run_custom_mutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

struct gnaw_search_progress gnaw_get_custom_mutator_progress(void);

/* Calls `visit` for each instrumented edge that has an entry in a PC table. */
typedef void gnaw_edge_visitor(void *context, uintptr_t pc, bool is_function_entry,
                               bool is_covered);
void gnaw_visit_instrumented_edges(gnaw_edge_visitor *visit, void *context);

#endif
