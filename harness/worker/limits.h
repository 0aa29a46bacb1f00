/* The time and memory that a property's cases may use. */
#ifndef GNAW_WORKER_LIMITS_H
#define GNAW_WORKER_LIMITS_H

#include "gnaw.h"

/* What the user asked for. */
struct gnaw_worker_config {
  double timeout_seconds;     /* for one case; 0 selects the property's own or the default */
  uint64_t memory_mb;         /* for the process; 0 is no limit */
  uint64_t max_allocation_mb; /* for one allocation; 0 selects `memory_mb` */
  bool ignores_leaks;
};

struct gnaw_limits {
  double timeout_seconds;
  /* For code outside a case, such as `.setup`: how long it may block, and how long it may compute.
   */
  double max_blocked_seconds, max_computing_seconds;
  size_t memory_bytes, max_allocation_bytes; /* 0 is no limit */
  bool ignores_leaks;
};

struct gnaw_limits gnaw_resolve_limits(const struct gnaw_worker_config *config,
                                       const struct gnaw_property_ *property);

#endif
