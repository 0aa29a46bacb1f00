#include "worker/protocol.h"

#include "system/clock.h"

#include <sched.h>

constexpr double SPIN_SECONDS = 100e-6;

bool gnaw_spin_for_message(const struct gnaw_message_counter *awaited, uint64_t count,
                           struct gnaw_message_counter *own) {
  int core = sched_getcpu();
  own->writer_core = core;
  double deadline =
      gnaw_get_monotonic_seconds() + (core != awaited->writer_core ? SPIN_SECONDS : 0);
  do {
    for (int i = 0; i < 200; i++)
      if (atomic_load_explicit(&awaited->count, memory_order_acquire) == count) return true;
  } while (gnaw_get_monotonic_seconds() < deadline);
  return false;
}
