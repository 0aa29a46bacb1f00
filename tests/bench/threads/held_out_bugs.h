/* Held-out concurrency bugs, each with its fix. They have the interface of the classic bugs, and
 * must not be used to tune the scheduler. */
#ifndef BENCH_THREADS_HELD_OUT_BUGS_H
#define BENCH_THREADS_HELD_OUT_BUGS_H

#include "classic_bugs.h"

#define FOR_EACH_HELD_OUT_BUG(apply)                                                               \
  apply(read_lock_mutation) apply(barrier_reuse) apply(once_guard) apply(unfilled_slot)            \
      apply(stale_deque_top) apply(early_drain) apply(hazard_validation) apply(single_phase_flip)  \
          apply(surplus_token) apply(double_destruction) apply(cancel_under_lock)                  \
              apply(store_buffering)

FOR_EACH_HELD_OUT_BUG(DECLARE_BUG)

#endif
