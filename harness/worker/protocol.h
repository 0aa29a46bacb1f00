/* What a worker and its supervisor share, beside the execution state. */
#ifndef GNAW_WORKER_PROTOCOL_H
#define GNAW_WORKER_PROTOCOL_H

#include "execution/runner.h"

#include <semaphore.h>

enum gnaw_leak_policy {
  GNAW_LEAK_CHECK_LAZY, /* checks ever more rarely while the checks find nothing */
  GNAW_LEAK_CHECK_NOW,
  GNAW_LEAK_CHECK_NEVER,
};

enum gnaw_run_flags {
  GNAW_RUN_IN_NEW_PROCESS = 1,   /* otherwise in the last one, if that is alive */
  GNAW_RUN_WITH_NOTES = 2,       /* and with unbuffered output */
  GNAW_RUN_WITH_FULL_REPORT = 4, /* a sanitizer may print its whole report */
};

struct gnaw_child;

/* Runs in the worker's process. It sees `context` as it was when that process was forked, unless
 * `context` is shared memory. */
typedef void gnaw_worker_function(struct gnaw_child *child, const void *context);

struct gnaw_worker_request {
  gnaw_worker_function *function;
  const void *context;
  enum gnaw_leak_policy leak_policy;
  unsigned flags; /* gnaw_run_flags */
};

/* A counter that one side increments and the other waits for. */
struct gnaw_message_counter {
  _Atomic uint64_t count;
  _Atomic int writer_core;
};

struct gnaw_worker_state {
  struct gnaw_runner_state runner;
  struct gnaw_worker_request request;
  struct gnaw_encoded_input input; /* the context of a request to run one input */
  struct gnaw_message_counter requests, responses;
  sem_t request_semaphore;
  _Atomic bool should_stop, has_finished, is_supervisor_asleep;
  bool has_run_setup, has_forked;
};

/* Sleeping and waking cost more than a small property does, so a side spins briefly first, unless
 * the other was last seen on the same core. Returns whether awaited->count reached `count`. */
bool gnaw_spin_for_message(const struct gnaw_message_counter *awaited, uint64_t count,
                           struct gnaw_message_counter *own);

#endif
