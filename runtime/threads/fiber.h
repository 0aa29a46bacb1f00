/* Execution contexts for x86-64. A fiber uses the stack and the thread-local storage of a parked
 * pthread, so pthread_self, errno, thread_local and the sanitizers treat it as that thread. */
#ifndef GNAW_THREADS_FIBER_H
#define GNAW_THREADS_FIBER_H

#include "base/memory.h"

#include <pthread.h>

struct gnaw_tls_block {
  void *address, *initial_content;
  size_t size;
};

struct gnaw_fiber {
  void *stack_pointer, *thread_pointer;
  pthread_t handle;
  long kernel_id; /* of the parked pthread */
  uintptr_t stack_top;
  GNAW_VECTOR(struct gnaw_tls_block) tls_blocks;
};

constexpr size_t GNAW_FIBER_STACK_SIZE = 8 << 20;

/* The first switch to `fiber` calls `entry`, which must not return. Returns an errno value. */
[[nodiscard]] int gnaw_create_fiber(struct gnaw_fiber *fiber, void (*entry)(void));

/* Makes `fiber` stand for the calling thread, whose frames of interest are below `stack_top`. */
void gnaw_adopt_current_thread(struct gnaw_fiber *fiber, const void *stack_top);

/* Gives the program's thread-local variables their initial values in a suspended fiber. */
void gnaw_reset_thread_locals(const struct gnaw_fiber *fiber);

void gnaw_switch_fiber(struct gnaw_fiber *from, const struct gnaw_fiber *to);

#endif
