/* Decides which thread runs, keeps the virtual time, and detects deadlock and livelock. */
#ifndef GNAW_THREADS_SCHEDULER_H
#define GNAW_THREADS_SCHEDULER_H

#include "threads/thread.h"

struct gnaw_scheduler {
  const char *location; /* of gnaw_run_threads */
  uint32_t thread_count;
  bool ignores_races;
  bool is_reporting;
  bool is_draining; /* thread 0 has returned, and waits for the others */
  bool is_ending;   /* every thread that resumes must unwind */
  int64_t now;      /* in virtual nanoseconds */
  int64_t delay_budget;
  uint32_t idle_step_count, idle_yield_count; /* since the last progress */
  uint32_t drain_round_count, row_count;
  uint64_t wait_count, operation_count;
  struct gnaw_thread *stack_reader; /* the thread that collects the stacks for a report */
};

/* Interposed functions have no context argument. */
extern struct gnaw_scheduler gnaw_scheduler;
extern struct gnaw_thread gnaw_threads[GNAW_MAX_THREADS];

void gnaw_reset_scheduler(const char *location, bool ignores_races);

/* A scheduling point before the thread's current operation. `read_address` is set if the operation
 * may leave that address unchanged, as a spin loop does. */
void gnaw_reach_step(struct gnaw_thread *self, const volatile void *read_address);

/* A scheduling point that has a row in the interleaving table only if it switches threads. */
void gnaw_reach_quiet_step(struct gnaw_thread *self);

/* Shortens the time slice of a thread whose operation achieved nothing. */
void gnaw_charge_spin(struct gnaw_thread *self);

/* Lets the next runnable thread run, if there is one. */
void gnaw_yield_thread(struct gnaw_thread *self);

/* A decision: whether the current operation fails spuriously. */
bool gnaw_should_fail_spuriously(struct gnaw_thread *self);

/* Returns false if the deadline passed first. */
bool gnaw_block_thread(struct gnaw_thread *self, struct gnaw_wait wait);

/* Both return the number of threads woken. Which waiter gnaw_wake_one takes is a decision. */
int gnaw_wake_all(const volatile void *object);
int gnaw_wake_one(struct gnaw_thread *self, const volatile void *object);

/* Returns the thread to run now that `self` has blocked or finished, or ends the case. */
struct gnaw_thread *gnaw_select_successor(struct gnaw_thread *self);

/* Adds a row to the interleaving table: `prefix`, and the thread's current operation. */
void gnaw_note_operation(const struct gnaw_thread *self, const char *prefix);

static inline void gnaw_record_progress(void) {
  gnaw_scheduler.idle_step_count = gnaw_scheduler.idle_yield_count = 0;
}

#endif
