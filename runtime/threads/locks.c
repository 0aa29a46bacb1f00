#include "threads/locks.h"

#include "threads/happens_before.h"
#include "threads/interleaving_coverage.h"
#include "threads/lifecycle.h"
#include "threads/scheduler.h"
#include "threads/virtual_time.h"

#include <errno.h>

void gnaw_reach_object_step(struct gnaw_thread *self, const volatile void *object) {
  gnaw_reach_step(self, nullptr);
  gnaw_check_addressable(object, 1, true, self->caller);
  (void)*(const volatile char *)object; /* an invalid pointer faults as it would in libc */
  gnaw_record_access(self, object, 1, GNAW_ACCESS_ATOMIC);
  gnaw_cover_operation(self, gnaw_get_sync_object(object), true);
}

static int wait_for_lock(struct gnaw_thread *self, struct gnaw_sync_object *object,
                         int64_t deadline) {
  if (deadline == GNAW_TRY_ONLY) {
    gnaw_charge_spin(self);
    return EBUSY;
  }
  struct gnaw_wait wait = {.object = object, .deadline = deadline, .holder = &object->owner};
  return gnaw_block_thread(self, wait) ? 0 : ETIMEDOUT;
}

int gnaw_acquire_lock(struct gnaw_thread *self, const volatile void *lock, int type,
                      int64_t deadline) {
  struct gnaw_sync_object *object = gnaw_get_sync_object(lock);
  if (object->owner == self && type == PTHREAD_MUTEX_ERRORCHECK && deadline != GNAW_TRY_ONLY)
    return EDEADLK;
  /* `count` is 0 if the address last held an atomic variable. */
  while (object->count > 0 && !(object->owner == self && type == PTHREAD_MUTEX_RECURSIVE)) {
    int error = wait_for_lock(self, object, deadline);
    if (error) return error;
  }
  object->owner = self;
  object->count++;
  gnaw_acquire_clock(self, &object->clock);
  return 0;
}

int gnaw_release_lock(struct gnaw_thread *self, const volatile void *lock, int type) {
  struct gnaw_sync_object *object = gnaw_get_sync_object(lock);
  if ((object->owner != self || object->count == 0) &&
      (type == PTHREAD_MUTEX_RECURSIVE || type == PTHREAD_MUTEX_ERRORCHECK))
    return EPERM;
  if (object->count > 0) object->count--;
  if (object->count > 0) return 0;
  object->owner = nullptr;
  gnaw_release_clock(self, &object->clock);
  gnaw_wake_all(object);
  return 0;
}

/* glibc keeps the type in the low bits of __kind, which static initializers also set. */
static int get_mutex_type(const struct gnaw_thread *self, const pthread_mutex_t *mutex) {
  if (mutex->__data.__lock != 0)
    gnaw_reject_operation(self, "uses a mutex that is not initialized, or that was locked outside "
                                "gnaw_run_threads");
  return mutex->__data.__kind & 3;
}

int gnaw_lock_mutex(struct gnaw_thread *self, pthread_mutex_t *mutex, int64_t deadline) {
  gnaw_reach_object_step(self, mutex);
  return gnaw_acquire_lock(self, mutex, get_mutex_type(self, mutex), deadline);
}

int gnaw_unlock_mutex(struct gnaw_thread *self, pthread_mutex_t *mutex) {
  gnaw_reach_object_step(self, mutex);
  return gnaw_release_lock(self, mutex, get_mutex_type(self, mutex));
}

int gnaw_wait_for_condition(struct gnaw_thread *self, pthread_cond_t *condition,
                            pthread_mutex_t *mutex, int64_t deadline) {
  gnaw_reach_object_step(self, condition);
  int type = get_mutex_type(self, mutex), error = gnaw_release_lock(self, mutex, type);
  if (error) return error;
  bool is_woken = gnaw_block_thread(self, (struct gnaw_wait){.object = condition,
                                                             .deadline = deadline,
                                                             .may_wake_spuriously = true,
                                                             .is_idle = true});
  gnaw_acquire_lock(self, mutex, type, GNAW_NO_DEADLINE);
  return is_woken ? 0 : ETIMEDOUT;
}

int gnaw_signal_condition(struct gnaw_thread *self, pthread_cond_t *condition, bool is_broadcast) {
  gnaw_reach_object_step(self, condition);
  if (is_broadcast)
    gnaw_wake_all(condition);
  else
    gnaw_wake_one(self, condition);
  return 0;
}

/* Defines the blocking, try, timed and clock variants of a lock function. */
#define DEFINE_LOCK_FUNCTIONS(prefix, verb, type, function)                                        \
  int prefix##_##verb(typeof(type) *lock) {                                                        \
    GNAW_INTERPOSE(prefix##_##verb, lock);                                                         \
    return function(self, lock, GNAW_NO_DEADLINE);                                                 \
  }                                                                                                \
  int prefix##_try##verb(typeof(type) *lock) {                                                     \
    GNAW_INTERPOSE(prefix##_try##verb, lock);                                                      \
    return function(self, lock, GNAW_TRY_ONLY);                                                    \
  }                                                                                                \
  int prefix##_timed##verb(typeof(type) *restrict lock, const struct timespec *restrict time) {    \
    GNAW_INTERPOSE(prefix##_timed##verb, lock, time);                                              \
    return function(self, lock, gnaw_get_deadline_at(CLOCK_REALTIME, time));                       \
  }                                                                                                \
  int prefix##_clock##verb(typeof(type) *restrict lock, clockid_t clock,                           \
                           const struct timespec *restrict time) {                                 \
    GNAW_INTERPOSE(prefix##_clock##verb, lock, clock, time);                                       \
    return function(self, lock, gnaw_get_deadline_at(clock, time));                                \
  }

DEFINE_LOCK_FUNCTIONS(pthread_mutex, lock, pthread_mutex_t, gnaw_lock_mutex)

int pthread_mutex_unlock(pthread_mutex_t *mutex) {
  GNAW_INTERPOSE(pthread_mutex_unlock, mutex);
  return gnaw_unlock_mutex(self, mutex);
}

int pthread_mutex_init(pthread_mutex_t *mutex, const pthread_mutexattr_t *attributes) {
  if (gnaw_get_scheduled_thread()) *gnaw_get_sync_object(mutex) = (struct gnaw_sync_object){};
  return GNAW_ORIGINAL(pthread_mutex_init)(mutex, attributes);
}

int pthread_mutex_destroy(pthread_mutex_t *mutex) {
  GNAW_INTERPOSE(pthread_mutex_destroy, mutex);
  if (gnaw_get_sync_object(mutex)->count > 0) return EBUSY;
  gnaw_record_access(self, mutex, 1, GNAW_ACCESS_WRITE);
  return GNAW_ORIGINAL(pthread_mutex_destroy)(mutex);
}

/* Readers release into a second object, so that they are ordered with writers but not each other.
 */
static struct gnaw_sync_object *get_readers(const pthread_rwlock_t *lock) {
  return gnaw_get_sync_object((const char *)lock + 1);
}

static int lock_rwlock(struct gnaw_thread *self, pthread_rwlock_t *lock, bool is_writer,
                       int64_t deadline) {
  gnaw_reach_object_step(self, lock);
  struct gnaw_sync_object *writer = gnaw_get_sync_object(lock), *readers = get_readers(lock);
  if (writer->count > 0 && writer->owner == self && deadline != GNAW_TRY_ONLY) return EDEADLK;
  bool prefers_writers = lock->__data.__flags == PTHREAD_RWLOCK_PREFER_WRITER_NONRECURSIVE_NP;
  while (writer->count > 0 || (is_writer ? readers->count : writer->waiting_writer_count) > 0) {
    bool excludes_readers = is_writer && prefers_writers;
    writer->waiting_writer_count += excludes_readers;
    int error = wait_for_lock(self, writer, deadline);
    writer->waiting_writer_count -= excludes_readers;
    if (error == ETIMEDOUT && excludes_readers) gnaw_wake_all(writer);
    if (error) return error;
  }
  gnaw_acquire_clock(self, &writer->clock);
  if (is_writer) gnaw_acquire_clock(self, &readers->clock);
  writer->owner = is_writer ? self : nullptr;
  (is_writer ? writer : readers)->count++;
  return 0;
}

static int lock_for_reading(struct gnaw_thread *self, pthread_rwlock_t *lock, int64_t deadline) {
  return lock_rwlock(self, lock, false, deadline);
}

static int lock_for_writing(struct gnaw_thread *self, pthread_rwlock_t *lock, int64_t deadline) {
  return lock_rwlock(self, lock, true, deadline);
}

DEFINE_LOCK_FUNCTIONS(pthread_rwlock, rdlock, pthread_rwlock_t, lock_for_reading)
DEFINE_LOCK_FUNCTIONS(pthread_rwlock, wrlock, pthread_rwlock_t, lock_for_writing)

int pthread_rwlock_unlock(pthread_rwlock_t *lock) {
  GNAW_INTERPOSE(pthread_rwlock_unlock, lock);
  gnaw_reach_object_step(self, lock);
  struct gnaw_sync_object *writer = gnaw_get_sync_object(lock);
  struct gnaw_sync_object *held = writer->count > 0 ? writer : get_readers(lock);
  if (held->count == 0) return EPERM;
  held->count--;
  held->owner = nullptr;
  gnaw_release_clock(self, &held->clock);
  gnaw_wake_all(writer);
  return 0;
}

int pthread_spin_lock(pthread_spinlock_t *lock) {
  GNAW_INTERPOSE(pthread_spin_lock, lock);
  gnaw_reach_object_step(self, lock);
  return gnaw_acquire_lock(self, lock, PTHREAD_MUTEX_NORMAL, GNAW_NO_DEADLINE);
}

int pthread_spin_trylock(pthread_spinlock_t *lock) {
  GNAW_INTERPOSE(pthread_spin_trylock, lock);
  gnaw_reach_object_step(self, lock);
  return gnaw_acquire_lock(self, lock, PTHREAD_MUTEX_NORMAL, GNAW_TRY_ONLY);
}

int pthread_spin_unlock(pthread_spinlock_t *lock) {
  GNAW_INTERPOSE(pthread_spin_unlock, lock);
  gnaw_reach_object_step(self, lock);
  return gnaw_release_lock(self, lock, PTHREAD_MUTEX_NORMAL);
}

int pthread_cond_wait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex) {
  GNAW_INTERPOSE(pthread_cond_wait, condition, mutex);
  return gnaw_wait_for_condition(self, condition, mutex, GNAW_NO_DEADLINE);
}

/* glibc stores the clock attribute in bit 1 of __wrefs. */
static clockid_t get_condition_clock(const pthread_cond_t *condition) {
  return condition->__data.__wrefs & 2 ? CLOCK_MONOTONIC : CLOCK_REALTIME;
}

int pthread_cond_timedwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           const struct timespec *restrict time) {
  GNAW_INTERPOSE(pthread_cond_timedwait, condition, mutex, time);
  if (!gnaw_is_valid_time(time)) return EINVAL;
  return gnaw_wait_for_condition(self, condition, mutex,
                                 gnaw_get_deadline_at(get_condition_clock(condition), time));
}

int pthread_cond_clockwait(pthread_cond_t *restrict condition, pthread_mutex_t *restrict mutex,
                           clockid_t clock, const struct timespec *restrict time) {
  GNAW_INTERPOSE(pthread_cond_clockwait, condition, mutex, clock, time);
  if (!gnaw_is_valid_time(time)) return EINVAL;
  return gnaw_wait_for_condition(self, condition, mutex, gnaw_get_deadline_at(clock, time));
}

int pthread_cond_signal(pthread_cond_t *condition) {
  GNAW_INTERPOSE(pthread_cond_signal, condition);
  return gnaw_signal_condition(self, condition, false);
}

int pthread_cond_broadcast(pthread_cond_t *condition) {
  GNAW_INTERPOSE(pthread_cond_broadcast, condition);
  return gnaw_signal_condition(self, condition, true);
}
