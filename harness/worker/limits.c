#include "worker/limits.h"

#include "base/memory.h"

constexpr double DEFAULT_TIMEOUT_SECONDS = 5;

static size_t convert_megabytes(uint64_t megabytes) {
  return (size_t)GNAW_MIN(megabytes, SIZE_MAX >> 20) << 20;
}

struct gnaw_limits gnaw_resolve_limits(const struct gnaw_worker_config *config,
                                       const struct gnaw_property_ *property) {
  double timeout = config->timeout_seconds;
  if (timeout == 0) timeout = (double)property->settings.timeout_ms / 1000;
  if (timeout == 0) timeout = DEFAULT_TIMEOUT_SECONDS;
  double max_blocked_seconds = GNAW_MAX(10 * timeout, DEFAULT_TIMEOUT_SECONDS);
  return (struct gnaw_limits){
      .timeout_seconds = timeout,
      .max_blocked_seconds = max_blocked_seconds,
      .max_computing_seconds = 12 * max_blocked_seconds,
      .memory_bytes = convert_megabytes(config->memory_mb),
      .max_allocation_bytes = convert_megabytes(
          config->max_allocation_mb ? config->max_allocation_mb : config->memory_mb),
      .ignores_leaks = config->ignores_leaks};
}
