/* Measures how long a process has made no progress, and how much memory it uses. Time spent waiting
 * for a core does not count, so that a busy machine causes no false timeout. */
#ifndef GNAW_WORKER_WATCHDOG_H
#define GNAW_WORKER_WATCHDOG_H

#include "worker/limits.h"

#include <sys/types.h>

constexpr long GNAW_POLL_INTERVAL_NS = 5000000;

struct gnaw_watchdog {
  pid_t pid;
  uint64_t last_heartbeat;
  double last_poll_seconds, last_cpu_seconds;
  double blocked_seconds, computing_seconds; /* since the heartbeat last changed */
};

enum gnaw_limit_violation {
  GNAW_WITHIN_LIMITS,
  GNAW_CASE_TIMED_OUT,
  GNAW_STALLED_OUTSIDE_CASE,
  GNAW_MEMORY_EXCEEDED,
};

struct gnaw_watchdog gnaw_make_watchdog(pid_t pid);

/* `heartbeat` is that of the process's runner. It allocates nothing, so a thread can watch its own
 * process while a case holds the allocator's lock. */
enum gnaw_limit_violation gnaw_poll_watchdog(struct gnaw_watchdog *watchdog, uint64_t heartbeat,
                                             const struct gnaw_limits *limits);

static inline double gnaw_get_stalled_seconds(const struct gnaw_watchdog *watchdog) {
  return watchdog->blocked_seconds + watchdog->computing_seconds;
}

#endif
