/* The worker's side: what a gnaw_worker_function calls to run its cases. */
#ifndef GNAW_WORKER_CHILD_H
#define GNAW_WORKER_CHILD_H

#include "worker/input_log.h"
#include "worker/limits.h"
#include "worker/protocol.h"

struct gnaw_child_config {
  const struct gnaw_property_ *property;
  struct gnaw_limits limits;
  struct gnaw_worker_state *shared;
  struct gnaw_execution_state *state;
  struct gnaw_input_log *input_log; /* if set, receives every case that the process survives */
};

struct gnaw_child {
  struct gnaw_child_config config;
  struct gnaw_runner runner;
  pid_t supervisor;
  uint64_t leak_candidate_count, clean_leak_check_count;
  bool needs_leak_check;
};

/* Sets up a new worker process and runs config->shared->request, or with `serves_requests` one
 * request after another. */
[[noreturn]] void gnaw_run_child(const struct gnaw_child_config *config, bool serves_requests);

/* Neither returns if the case crashes, or if it leaks and the leak policy checks it now. */
enum gnaw_execution_status gnaw_execute_in_child(struct gnaw_child *child,
                                                 const struct gnaw_input *input);
enum gnaw_execution_status gnaw_execute_encoded_in_child(struct gnaw_child *child,
                                                         const struct gnaw_encoded_input *input);

/* Ends the process. If the last case failed, the supervisor takes that as the result. */
[[noreturn]] void gnaw_finish_child(struct gnaw_child *child);

/* Ends the process with a usage error of the property. */
[[noreturn]] void gnaw_fail_child(struct gnaw_child *child, const char *message);

#endif
