/* Classic concurrency bugs, each with its fix. They use no part of gnaw. */
#ifndef BENCH_THREADS_CLASSIC_BUGS_H
#define BENCH_THREADS_CLASSIC_BUGS_H

#define FOR_EACH_BUG(apply)                                                                        \
  apply(lost_update) apply(lock_order) apply(lost_wakeup) apply(aba) apply(double_checked_locking) \
      apply(torn_read) apply(use_after_release) apply(missing_acquire) apply(unchecked_wakeup)     \
          apply(wrong_waiter) apply(check_then_act) apply(mutual_spin)

/* The list that a driver runs. */
#ifndef BUG_LIST
#define BUG_LIST FOR_EACH_BUG
#endif

#define DECLARE_BUG(name) void run_##name(void *is_fixed);
/* Each runs its threads once. `is_fixed` points to a bool. */
FOR_EACH_BUG(DECLARE_BUG)

/* The driver defines these. Each thread calls wait_for_start first. */
void wait_for_start(int thread_count);
void report_violation(const char *location, const char *condition);

#endif
