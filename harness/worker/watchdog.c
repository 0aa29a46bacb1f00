#include "worker/watchdog.h"

#include "base/memory.h"
#include "system/clock.h"
#include "worker/process_table.h"

/* A longer gap between two polls means that the watching process was itself stopped. */
constexpr double MAX_POLL_GAP_SECONDS = 0.1;

struct gnaw_watchdog gnaw_make_watchdog(pid_t pid) {
  return (struct gnaw_watchdog){.pid = pid, .last_poll_seconds = gnaw_get_monotonic_seconds()};
}

enum gnaw_limit_violation gnaw_poll_watchdog(struct gnaw_watchdog *watchdog, uint64_t heartbeat,
                                             const struct gnaw_limits *limits) {
  double now = gnaw_get_monotonic_seconds();
  double elapsed = GNAW_MIN(now - watchdog->last_poll_seconds, MAX_POLL_GAP_SECONDS);
  if (elapsed < GNAW_POLL_INTERVAL_NS * 0.5e-9) return GNAW_WITHIN_LIMITS;
  struct gnaw_process_status status = gnaw_read_process_status(watchdog->pid);
  clockid_t clock;
  double cpu_seconds = clock_getcpuclockid(watchdog->pid, &clock) == 0
                           ? gnaw_read_clock_seconds(clock)
                           : watchdog->last_cpu_seconds;
  if (heartbeat != watchdog->last_heartbeat)
    watchdog->blocked_seconds = watchdog->computing_seconds = 0;
  else if (status.is_runnable)
    watchdog->computing_seconds += GNAW_MIN(elapsed, cpu_seconds - watchdog->last_cpu_seconds);
  else
    watchdog->blocked_seconds += elapsed;
  watchdog->last_heartbeat = heartbeat;
  watchdog->last_poll_seconds = now;
  watchdog->last_cpu_seconds = cpu_seconds;

  if (limits->memory_bytes && status.resident_bytes > limits->memory_bytes)
    return GNAW_MEMORY_EXCEEDED;
  if (heartbeat % 2 == 1)
    return gnaw_get_stalled_seconds(watchdog) >= limits->timeout_seconds ? GNAW_CASE_TIMED_OUT
                                                                         : GNAW_WITHIN_LIMITS;
  bool is_stalled = watchdog->blocked_seconds >= limits->max_blocked_seconds ||
                    watchdog->computing_seconds >= limits->max_computing_seconds;
  return is_stalled ? GNAW_STALLED_OUTSIDE_CASE : GNAW_WITHIN_LIMITS;
}
