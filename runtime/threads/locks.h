/* Models of locks and condition variables. Their state is in synchronization objects, and not in
 * the program's memory, so a failed case leaves no lock held. Results are errno values. */
#ifndef GNAW_THREADS_LOCKS_H
#define GNAW_THREADS_LOCKS_H

#include "threads/thread.h"

/* A deadline that makes a lock function return EBUSY instead of blocking. */
constexpr int64_t GNAW_TRY_ONLY = INT64_MIN;

/* A scheduling point before an operation on the lock, condition or semaphore at `object`. */
void gnaw_reach_object_step(struct gnaw_thread *self, const volatile void *object);

/* `type` is a PTHREAD_MUTEX_* constant. These two are not scheduling points. */
int gnaw_acquire_lock(struct gnaw_thread *self, const volatile void *lock, int type,
                      int64_t deadline);
int gnaw_release_lock(struct gnaw_thread *self, const volatile void *lock, int type);

int gnaw_lock_mutex(struct gnaw_thread *self, pthread_mutex_t *mutex, int64_t deadline);
int gnaw_unlock_mutex(struct gnaw_thread *self, pthread_mutex_t *mutex);
int gnaw_wait_for_condition(struct gnaw_thread *self, pthread_cond_t *condition,
                            pthread_mutex_t *mutex, int64_t deadline);
int gnaw_signal_condition(struct gnaw_thread *self, pthread_cond_t *condition, bool is_broadcast);

#endif
