/* Runs inputs in this process, with the crash handlers and leak tracking that every mode needs. */
#ifndef GNAW_EXECUTION_RUNNER_H
#define GNAW_EXECUTION_RUNNER_H

#include "corpus/input_runner.h"
#include "crash/handlers.h"

/* What a runner writes beside the execution state. It is shared memory. */
struct gnaw_runner_state {
  _Atomic uint64_t heartbeat; /* odd during a case */
  struct gnaw_failure failure;
  struct gnaw_match_result match;
};

struct gnaw_runner_config {
  /* `on_crash` also receives a failed check or a usage error that cannot unwind to the runner. */
  struct gnaw_crash_handlers handlers;
  struct gnaw_runner_state *shared;
  size_t max_allocation_bytes;
  bool record_allocation_stacks;
  /* libFuzzer reports calls of exit itself, and `.setup` may exit as LLVMFuzzerInitialize may. */
  bool is_under_libfuzzer;
  bool never_unwinds; /* as in gnaw_executor, except for a property that expects failures */
};

struct gnaw_runner {
  struct gnaw_runner_config config;
  struct gnaw_input_runner inputs;
  size_t live_block_count; /* heap blocks that the last case left allocated */
  bool has_run_a_case, owns_state;
};

/* Installs the handlers. `runner` must not move until gnaw_stop_runner. */
void gnaw_start_runner(struct gnaw_runner *runner, const struct gnaw_runner_config *config);
void gnaw_stop_runner(struct gnaw_runner *runner);

/* Makes `property` the one that runs, and calls its setup. `state` is shared memory that the caller
 * owns, or nullptr for the runner to create its own. */
void gnaw_select_property(struct gnaw_runner *runner, const struct gnaw_property_ *property,
                          struct gnaw_execution_state *state);

#define gnaw_run_input GNAW_IGNORED_FRAME(run_input)
#define gnaw_run_encoded_input GNAW_IGNORED_FRAME(run_encoded_input)

/* Neither returns after a crash, be it a report after which the sanitizer continued. */
enum gnaw_execution_status gnaw_run_input(struct gnaw_runner *runner,
                                          const struct gnaw_input *input);
/* A case that is stale before it runs counts as discarded; shared->match has the cause. */
enum gnaw_execution_status gnaw_run_encoded_input(struct gnaw_runner *runner,
                                                  const struct gnaw_encoded_input *encoded);

/* Does not return if the sanitizer finds a leak. */
void gnaw_require_no_leak(const struct gnaw_runner *runner);

static inline struct gnaw_execution_state *gnaw_get_runner_state(const struct gnaw_runner *runner) {
  return runner->inputs.executor.state;
}

#endif
