/* The state of one scheduled thread. */
#ifndef GNAW_THREADS_THREAD_H
#define GNAW_THREADS_THREAD_H

#include "base/reentrancy.h"
#include "threads/fiber.h"
#include "threads/interpose.h"
#include "threads/preemptions.h"

#include <setjmp.h>

constexpr uint32_t GNAW_MAX_THREADS = 64;
constexpr int64_t GNAW_NO_DEADLINE = INT64_MAX;

struct gnaw_vector_clock {
  uint32_t epochs[GNAW_MAX_THREADS];
};

/* What a thread blocks on. */
struct gnaw_wait {
  const volatile void *object;
  int64_t deadline;                        /* in virtual nanoseconds */
  const struct gnaw_thread *const *holder; /* optional: where the thread that it needs is stored */
  bool may_wake_spuriously;
  bool is_idle; /* a detached thread may wait like this forever */
};

struct gnaw_operation_record {
  const struct gnaw_thread *thread;
  const void *caller;
  uint64_t sequence; /* its position in the run */
};

enum gnaw_thread_state : uint8_t { GNAW_RUNNABLE, GNAW_BLOCKED, GNAW_FINISHED };

struct gnaw_thread {
  uint32_t index; /* 0 is the thread that calls gnaw_run_threads */
  enum gnaw_thread_state state;
  bool has_started, is_detached, has_timed_out;
  struct gnaw_fiber *fiber;
  struct gnaw_preemption_list *preemptions;
  /* The current or latest operation, and the address to which its call returns. */
  const char *operation;
  const void *caller;
  struct gnaw_operation_record last_operation; /* on a synchronization object */
  struct gnaw_wait wait;
  uint64_t wait_sequence;
  /* The used part of its time slice, and the addresses that it has read since the last change. */
  uint32_t slice_cost, plain_access_count, read_count;
  bool is_exchange_weak, has_failed_spuriously; /* see <gnaw_threads.h> */
  const volatile void *recent_reads[4];
  struct gnaw_vector_clock clock;
  struct gnaw_vector_clock fence_clock;   /* `clock` at the latest release fence */
  struct gnaw_vector_clock relaxed_clock; /* what the next acquire fence acquires */
  void *(*start)(void *);
  void *argument, *result;
  struct gnaw_thread_destructor *destructors;
  jmp_buf *exit; /* its fiber's */
};

[[gnu::tls_model("initial-exec")]] extern thread_local struct gnaw_thread *gnaw_current_thread;

/* Returns nullptr outside a schedule, and in gnaw's own code. */
static inline struct gnaw_thread *gnaw_get_scheduled_thread(void) {
  return gnaw_runtime_depth > 0 ? nullptr : gnaw_current_thread;
}

static inline struct gnaw_thread *gnaw_begin_operation(const char *operation, const void *caller) {
  struct gnaw_thread *self = gnaw_get_scheduled_thread();
  if (self) {
    self->operation = operation;
    self->caller = caller;
  }
  return self;
}

/* Starts an interposed function. It declares `self`, or forwards the call outside a schedule. */
#define GNAW_INTERPOSE(name, ...)                                                                  \
  struct gnaw_thread *self = gnaw_begin_operation(#name, __builtin_return_address(0));             \
  if (!self) return GNAW_ORIGINAL(name)(__VA_ARGS__)

#endif
