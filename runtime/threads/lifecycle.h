/* Starts and ends a schedule and its threads. */
#ifndef GNAW_THREADS_LIFECYCLE_H
#define GNAW_THREADS_LIFECYCLE_H

#include "threads/thread.h"

/* Runs function(argument) as thread 0, until every thread has finished. New threads inherit
 * `preemptions`. `finish(context, has_drawn)` is called as the run ends, also by a failure. */
struct gnaw_schedule {
  const char *location;
  void (*function)(void *);
  void *argument;
  struct gnaw_preemption_list *preemptions;
  bool ignores_races;
  void (*finish)(void *context, bool has_drawn);
  void *context;
};

#define gnaw_run_schedule gnaw_assert_run_schedule
void gnaw_run_schedule(const struct gnaw_schedule *schedule);

/* These return an errno value, as their pthread counterparts do. */
int gnaw_create_thread(struct gnaw_thread *self, pthread_t *handle, void *(*start)(void *),
                       void *argument, bool is_detached);
int gnaw_join_thread(struct gnaw_thread *self, pthread_t handle, void **result, int64_t deadline);

/* Whether `handle` is that of a scheduled thread other than 0, of this run or an earlier one. */
bool gnaw_is_fiber_handle(pthread_t handle);

/* Raises a usage error unless `handle` is a thread of this run. */
struct gnaw_thread *gnaw_find_thread(const struct gnaw_thread *self, pthread_t handle);

/* Ends the case with a usage error that names the thread's current operation. */
[[noreturn]] void gnaw_reject_operation(const struct gnaw_thread *self, const char *reason);

#endif
