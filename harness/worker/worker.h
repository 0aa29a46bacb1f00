/* The supervisor's handle on a worker: a forked process that runs cases until it is killed. Its
 * current case is in shared memory, so a crash loses nothing and a passing case costs no fork. */
#ifndef GNAW_WORKER_WORKER_H
#define GNAW_WORKER_WORKER_H

#include "worker/child.h"
#include "worker/supervision.h"
#include "worker/watchdog.h"

struct gnaw_worker {
  /* What each new process starts with. The limits also apply to the running one. */
  struct gnaw_child_config config;
  pid_t pid;             /* 0 when no process is running */
  int output_descriptor; /* a memory file with the end of what the process printed */
  struct gnaw_watchdog watchdog;
  enum gnaw_limit_violation violation; /* for which the process is being killed */
  double kill_deadline;
  bool was_blocked; /* it was waiting, not computing, for most of the time before the violation */
  uint8_t *input_buffer; /* shared memory for the inputs of requests */
  size_t input_buffer_size;
  /* Called, if set, every few milliseconds while a request keeps the supervisor waiting. */
  void (*on_wait)(void *context);
  void *wait_context;
};

enum gnaw_exit_kind {
  GNAW_EXIT_KIND_PASSED, /* or the worker's function returned */
  GNAW_EXIT_KIND_DISCARDED,
  GNAW_EXIT_KIND_FAILED,      /* see gnaw_get_worker_failure */
  GNAW_EXIT_KIND_USAGE_ERROR, /* see gnaw_get_worker_result */
  GNAW_EXIT_KIND_INTERRUPTED,
};

struct gnaw_worker *gnaw_create_worker(const struct gnaw_worker_config *config,
                                       const struct gnaw_property_ *property);
void gnaw_free_worker(struct gnaw_worker *worker);

/* Forks the process, which runs `request` and ends, or with `serves_requests` waits for requests.
 */
void gnaw_start_worker(struct gnaw_worker *worker, const struct gnaw_worker_request *request,
                       bool serves_requests);

/* Kills the process, if there is one, and all that it started. */
void gnaw_kill_worker(struct gnaw_worker *worker);

/* Enforces the limits. Returns true, and sets `exit_kind`, once the process has ended. */
bool gnaw_poll_worker(struct gnaw_worker *worker, enum gnaw_exit_kind *exit_kind);

/* Classifies the result of the last case of a process that has not crashed. */
enum gnaw_exit_kind gnaw_classify_worker_result(struct gnaw_worker *worker);

/* Replaces `output` by at most `max_size` bytes from the end of what the process has printed. */
void gnaw_read_worker_output(const struct gnaw_worker *worker, size_t max_size,
                             struct gnaw_byte_buffer *output);

static inline const struct gnaw_trace *gnaw_get_worker_trace(const struct gnaw_worker *worker) {
  return &worker->config.state->decoder->trace;
}

static inline const struct gnaw_match_result *
gnaw_get_worker_match(const struct gnaw_worker *worker) {
  return &worker->config.shared->runner.match;
}

static inline const struct gnaw_failure *gnaw_get_worker_failure(const struct gnaw_worker *worker) {
  return &worker->config.shared->runner.failure;
}

static inline const struct gnaw_execution_result *
gnaw_get_worker_result(const struct gnaw_worker *worker) {
  return &worker->config.state->result;
}

static inline const struct gnaw_property_ *
gnaw_get_worker_property(const struct gnaw_worker *worker) {
  return worker->config.property;
}

#endif
