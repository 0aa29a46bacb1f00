/* Semaphores and barriers. A semaphore keeps its value in the real object. */
#include "threads/happens_before.h"
#include "threads/locks.h"
#include "threads/scheduler.h"
#include "threads/virtual_time.h"

#include <errno.h>
#include <semaphore.h>

static int wait_for_semaphore(struct gnaw_thread *self, sem_t *semaphore, int64_t deadline) {
  gnaw_reach_object_step(self, semaphore);
  int original_errno = errno;
  while (GNAW_ORIGINAL(sem_trywait)(semaphore) != 0) {
    if (deadline == GNAW_TRY_ONLY) return gnaw_charge_spin(self), -1;
    struct gnaw_wait wait = {.object = semaphore, .deadline = deadline, .is_idle = true};
    if (!gnaw_block_thread(self, wait)) return errno = ETIMEDOUT, -1;
  }
  errno = original_errno;
  gnaw_acquire_clock(self, &gnaw_get_sync_object(semaphore)->clock);
  return 0;
}

int sem_wait(sem_t *semaphore) {
  GNAW_INTERPOSE(sem_wait, semaphore);
  return wait_for_semaphore(self, semaphore, GNAW_NO_DEADLINE);
}

int sem_trywait(sem_t *semaphore) {
  GNAW_INTERPOSE(sem_trywait, semaphore);
  return wait_for_semaphore(self, semaphore, GNAW_TRY_ONLY);
}

int sem_timedwait(sem_t *restrict semaphore, const struct timespec *restrict time) {
  GNAW_INTERPOSE(sem_timedwait, semaphore, time);
  return wait_for_semaphore(self, semaphore, gnaw_get_deadline_at(CLOCK_REALTIME, time));
}

int sem_clockwait(sem_t *restrict semaphore, clockid_t clock,
                  const struct timespec *restrict time) {
  GNAW_INTERPOSE(sem_clockwait, semaphore, clock, time);
  return wait_for_semaphore(self, semaphore, gnaw_get_deadline_at(clock, time));
}

int sem_post(sem_t *semaphore) {
  GNAW_INTERPOSE(sem_post, semaphore);
  gnaw_reach_object_step(self, semaphore);
  gnaw_release_clock(self, &gnaw_get_sync_object(semaphore)->clock);
  gnaw_wake_all(semaphore);
  return GNAW_ORIGINAL(sem_post)(semaphore);
}

int sem_getvalue(sem_t *restrict semaphore, int *restrict value) {
  GNAW_INTERPOSE(sem_getvalue, semaphore, value);
  gnaw_reach_step(self, semaphore);
  gnaw_acquire_clock(self, &gnaw_get_sync_object(semaphore)->clock);
  return GNAW_ORIGINAL(sem_getvalue)(semaphore, value);
}

int pthread_barrier_wait(pthread_barrier_t *barrier) {
  GNAW_INTERPOSE(pthread_barrier_wait, barrier);
  gnaw_reach_object_step(self, barrier);
  struct gnaw_sync_object *object = gnaw_get_sync_object(barrier);
  gnaw_release_clock(self, &object->clock);
  /* glibc stores the barrier's count in its third 32-bit word. */
  if (++object->count < gnaw_load32(barrier->__size + 8)) {
    gnaw_block_thread(self, (struct gnaw_wait){.object = object, .deadline = GNAW_NO_DEADLINE});
    return 0;
  }
  object->count = 0;
  /* The waiters acquire now, before any thread arrives for the next round. */
  for (uint32_t i = 0; i < gnaw_scheduler.thread_count; i++) {
    struct gnaw_thread *thread = &gnaw_threads[i];
    if (thread == self || (thread->state == GNAW_BLOCKED && thread->wait.object == object))
      gnaw_acquire_clock(thread, &object->clock);
  }
  gnaw_wake_all(object);
  return PTHREAD_BARRIER_SERIAL_THREAD;
}
