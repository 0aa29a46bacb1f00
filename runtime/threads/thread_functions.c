/* The functions of <pthread.h> that manage threads, and those of <threads.h>, which glibc
 * implements without calling the public pthread functions. */
#include "api/extension.h"
#include "threads/lifecycle.h"
#include "threads/locks.h"
#include "threads/scheduler.h"
#include "threads/virtual_time.h"

#include <errno.h>
#include <signal.h>
#include <threads.h>

int pthread_create(pthread_t *restrict handle, const pthread_attr_t *restrict attributes,
                   void *(*start)(void *), void *restrict argument) {
  GNAW_INTERPOSE(pthread_create, handle, attributes, start, argument);
  int detach_state = PTHREAD_CREATE_JOINABLE;
  if (attributes) pthread_attr_getdetachstate(attributes, &detach_state);
  return gnaw_create_thread(self, handle, start, argument, detach_state == PTHREAD_CREATE_DETACHED);
}

/* After its run, a scheduled thread has ended. A deferred call may still join or detach it. */
static bool has_ended_with_run(pthread_t handle) {
  return !gnaw_get_scheduled_thread() && gnaw_is_fiber_handle(handle);
}

int pthread_join(pthread_t handle, void **result) {
  if (has_ended_with_run(handle)) {
    if (result) *result = gnaw_find_thread(gnaw_threads, handle)->result;
    return 0;
  }
  GNAW_INTERPOSE(pthread_join, handle, result);
  return gnaw_join_thread(self, handle, result, GNAW_NO_DEADLINE);
}

int pthread_tryjoin_np(pthread_t handle, void **result) {
  GNAW_INTERPOSE(pthread_tryjoin_np, handle, result);
  int error = gnaw_join_thread(self, handle, result, GNAW_TRY_ONLY);
  return error == ETIMEDOUT ? EBUSY : error;
}

int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *time) {
  GNAW_INTERPOSE(pthread_timedjoin_np, handle, result, time);
  return gnaw_join_thread(self, handle, result, gnaw_get_deadline_at(CLOCK_REALTIME, time));
}

int pthread_clockjoin_np(pthread_t handle, void **result, clockid_t clock,
                         const struct timespec *time) {
  GNAW_INTERPOSE(pthread_clockjoin_np, handle, result, clock, time);
  return gnaw_join_thread(self, handle, result, gnaw_get_deadline_at(clock, time));
}

int pthread_detach(pthread_t handle) {
  if (has_ended_with_run(handle)) return 0;
  GNAW_INTERPOSE(pthread_detach, handle);
  gnaw_find_thread(self, handle)->is_detached = true;
  return 0;
}

void pthread_exit(void *result) {
  struct gnaw_thread *self = gnaw_begin_operation("pthread_exit", __builtin_return_address(0));
  if (self && self->index == 0)
    gnaw_reject_operation(self, "would end the property's thread; return instead");
  if (self) self->result = result;
  GNAW_ORIGINAL(pthread_exit)(result);
  __builtin_unreachable();
}

int pthread_cancel(pthread_t handle) {
  GNAW_INTERPOSE(pthread_cancel, handle);
  gnaw_reject_operation(self, "is not modeled by the scheduler");
}

int pthread_kill(pthread_t handle, int number) {
  GNAW_INTERPOSE(pthread_kill, handle, number);
  if (number != 0) gnaw_reject_operation(self, "is not modeled by the scheduler");
  return 0;
}

/* Scheduled threads share one kernel thread, whose mask must keep admitting gnaw's signals. */
int pthread_sigmask(int how, const sigset_t *restrict mask, sigset_t *restrict old_mask) {
  return GNAW_ORIGINAL(pthread_sigmask)(how, gnaw_get_scheduled_thread() ? nullptr : mask,
                                        old_mask);
}

int sched_yield(void) {
  GNAW_INTERPOSE(sched_yield);
  gnaw_yield_thread(self);
  return 0;
}

static int get_c11_status(int error) {
  return error == 0           ? thrd_success
         : error == EBUSY     ? thrd_busy
         : error == ETIMEDOUT ? thrd_timedout
                              : thrd_error;
}

struct c11_start {
  thrd_start_t function;
  void *argument;
};

static void *gnaw_assert_start_c11_thread(void *argument) {
  const struct c11_start *start = argument;
  return (void *)(intptr_t)start->function(start->argument);
}

int thrd_create(thrd_t *handle, thrd_start_t function, void *argument) {
  GNAW_INTERPOSE(thrd_create, handle, function, argument);
  struct c11_start *start = gnaw_allocate_case_memory(sizeof *start);
  *start = (struct c11_start){function, argument};
  return get_c11_status(
      gnaw_create_thread(self, handle, gnaw_assert_start_c11_thread, start, false));
}

int thrd_join(thrd_t handle, int *result) {
  struct gnaw_thread *self = gnaw_begin_operation("thrd_join", __builtin_return_address(0));
  void *value = nullptr;
  int error = self ? gnaw_join_thread(self, handle, &value, GNAW_NO_DEADLINE)
                   : pthread_join(handle, &value);
  if (result && !error) {
    *result = (int)(intptr_t)value;
    gnaw_mark_initialized(result, sizeof *result);
  }
  return get_c11_status(error);
}

int thrd_detach(thrd_t handle) { return get_c11_status(pthread_detach(handle)); }
void thrd_exit(int result) { pthread_exit((void *)(intptr_t)result); }
void thrd_yield(void) { sched_yield(); }

int tss_create(tss_t *key, tss_dtor_t destructor) {
  return get_c11_status(pthread_key_create(key, destructor));
}

int tss_set(tss_t key, void *value) { return get_c11_status(pthread_setspecific(key, value)); }

/* In glibc, mtx_t and cnd_t are the pthread types under other names. */

int mtx_lock(mtx_t *mutex) {
  GNAW_INTERPOSE(mtx_lock, mutex);
  return get_c11_status(gnaw_lock_mutex(self, (void *)mutex, GNAW_NO_DEADLINE));
}

int mtx_trylock(mtx_t *mutex) {
  GNAW_INTERPOSE(mtx_trylock, mutex);
  return get_c11_status(gnaw_lock_mutex(self, (void *)mutex, GNAW_TRY_ONLY));
}

int mtx_timedlock(mtx_t *restrict mutex, const struct timespec *restrict time) {
  GNAW_INTERPOSE(mtx_timedlock, mutex, time);
  return get_c11_status(
      gnaw_lock_mutex(self, (void *)mutex, gnaw_get_deadline_at(CLOCK_REALTIME, time)));
}

int mtx_unlock(mtx_t *mutex) {
  GNAW_INTERPOSE(mtx_unlock, mutex);
  return get_c11_status(gnaw_unlock_mutex(self, (void *)mutex));
}

int cnd_wait(cnd_t *condition, mtx_t *mutex) {
  GNAW_INTERPOSE(cnd_wait, condition, mutex);
  return get_c11_status(
      gnaw_wait_for_condition(self, (void *)condition, (void *)mutex, GNAW_NO_DEADLINE));
}

int cnd_timedwait(cnd_t *restrict condition, mtx_t *restrict mutex,
                  const struct timespec *restrict time) {
  GNAW_INTERPOSE(cnd_timedwait, condition, mutex, time);
  return get_c11_status(gnaw_wait_for_condition(self, (void *)condition, (void *)mutex,
                                                gnaw_get_deadline_at(CLOCK_REALTIME, time)));
}

int cnd_signal(cnd_t *condition) {
  GNAW_INTERPOSE(cnd_signal, condition);
  return get_c11_status(gnaw_signal_condition(self, (void *)condition, false));
}

int cnd_broadcast(cnd_t *condition) {
  GNAW_INTERPOSE(cnd_broadcast, condition);
  return get_c11_status(gnaw_signal_condition(self, (void *)condition, true));
}
