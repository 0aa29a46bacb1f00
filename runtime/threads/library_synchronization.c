/* Synchronization that libc and libstdc++ implement with uninstrumented atomic operations. */
#include "threads/happens_before.h"
#include "threads/locks.h"

#include <stdio.h>

/* The real lock is taken too, since the functions of stdio test it. */
void flockfile(FILE *stream) {
  struct gnaw_thread *self = gnaw_begin_operation("flockfile", __builtin_return_address(0));
  if (self) {
    gnaw_reach_object_step(self, stream);
    gnaw_acquire_lock(self, stream, PTHREAD_MUTEX_RECURSIVE, GNAW_NO_DEADLINE);
  }
  GNAW_ORIGINAL(flockfile)(stream);
}

int ftrylockfile(FILE *stream) {
  GNAW_INTERPOSE(ftrylockfile, stream);
  gnaw_reach_object_step(self, stream);
  int error = gnaw_acquire_lock(self, stream, PTHREAD_MUTEX_RECURSIVE, GNAW_TRY_ONLY);
  return error ? error : GNAW_ORIGINAL(ftrylockfile)(stream);
}

void funlockfile(FILE *stream) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self) gnaw_release_lock(self, stream, PTHREAD_MUTEX_RECURSIVE);
  GNAW_ORIGINAL(funlockfile)(stream);
}

/* libstdc++'s __wait_result_type, which is returned in two registers. */
struct atomic_wait_result {
  uint64_t value, flags;
};

/* The waits behind std::atomic::wait and std::latch may return a value that they loaded. They are
 * weak, so that a program may link libstdc++ statically. */
#define DEFINE_ATOMIC_WAIT(name, arguments, ...)                                                   \
  [[gnu::weak]] struct atomic_wait_result name(const void *address, __VA_ARGS__);                  \
  struct atomic_wait_result name(const void *address, __VA_ARGS__) {                               \
    struct atomic_wait_result result = GNAW_ORIGINAL(name) arguments;                              \
    struct gnaw_thread *self = gnaw_get_scheduled_thread();                                        \
    if (self) gnaw_acquire_clock(self, &gnaw_get_sync_object(address)->clock);                     \
    return result;                                                                                 \
  }

DEFINE_ATOMIC_WAIT(_ZNSt8__detail11__wait_implEPKvRNS_16__wait_args_baseE, (address, options),
                   void *options)
DEFINE_ATOMIC_WAIT(
    _ZNSt8__detail17__wait_until_implEPKvRNS_16__wait_args_baseERKNSt6chrono8durationIlSt5ratioILl1ELl1000000000EEEE,
    (address, options, deadline), void *options, const void *deadline)
