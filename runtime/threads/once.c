/* One-time initialization. It is no scheduling point, so that a schedule means the same in the case
 * that initializes and in later ones. An initializer may throw a C++ exception. */
#include "threads/happens_before.h"
#include "threads/locks.h"

#include <threads.h>

static void release_once(pthread_once_t *const *control) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self) gnaw_release_lock(self, *control, PTHREAD_MUTEX_NORMAL);
}

static void do_nothing(void) {}

/* glibc sets bit 1 of a control whose initializer has returned. The real function is called only
 * afterwards, so that a case that fails in the initializer leaves the control unused. */
static int gnaw_assert_run_once(struct gnaw_thread *self, pthread_once_t *control,
                                void (*initialize)(void)) {
  if (*control & 2) {
    gnaw_acquire_clock(self, &gnaw_get_sync_object(control)->clock);
    return 0;
  }
  gnaw_acquire_lock(self, control, PTHREAD_MUTEX_NORMAL, GNAW_NO_DEADLINE);
  [[gnu::cleanup(release_once)]] pthread_once_t *const locked_control = control;
  if (!(*control & 2)) initialize();
  return GNAW_ORIGINAL(pthread_once)(locked_control, do_nothing);
}

int pthread_once(pthread_once_t *control, void (*initialize)(void)) {
  GNAW_INTERPOSE(pthread_once, control, initialize);
  return gnaw_assert_run_once(self, control, initialize);
}

void call_once(once_flag *flag, void (*initialize)(void)) {
  struct gnaw_thread *self = gnaw_begin_operation("call_once", __builtin_return_address(0));
  if (self)
    gnaw_assert_run_once(self, &flag->__data, initialize);
  else
    GNAW_ORIGINAL(call_once)(flag, initialize);
}

/* The guards of C++ static variables, whose first byte is set once the variable is initialized.
 * Outside a schedule, one mutex serializes all initializers. */
int __cxa_guard_acquire(_Atomic char *guard);
void __cxa_guard_release(_Atomic char *guard);
void __cxa_guard_abort(_Atomic char *guard);

static pthread_mutex_t guard_mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void __cxa_guard_abort(_Atomic char *guard) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self)
    gnaw_release_lock(self, (const void *)guard, PTHREAD_MUTEX_NORMAL);
  else
    pthread_mutex_unlock(&guard_mutex);
}

int __cxa_guard_acquire(_Atomic char *guard) {
  struct gnaw_thread *self =
      gnaw_begin_operation("static initialization", __builtin_return_address(0));
  if (self)
    gnaw_acquire_lock(self, (const void *)guard, PTHREAD_MUTEX_NORMAL, GNAW_NO_DEADLINE);
  else
    pthread_mutex_lock(&guard_mutex);
  if (!*guard) return 1;
  __cxa_guard_abort(guard);
  return 0;
}

void __cxa_guard_release(_Atomic char *guard) {
  *guard = 1;
  __cxa_guard_abort(guard);
}
