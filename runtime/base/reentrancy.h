/* Marks gnaw's own code during a case. Between gnaw_enter_runtime and gnaw_leave_runtime, a draw
 * from a mock of malloc returns its simplest value, heap blocks are not attributed to the case, and
 * MSan does not check calls of libc. The calls nest. */
#ifndef GNAW_BASE_REENTRANCY_H
#define GNAW_BASE_REENTRANCY_H

#include "base/sanitizer.h"

[[gnu::tls_model("initial-exec")]] extern thread_local unsigned gnaw_runtime_depth;

static inline void gnaw_enter_runtime(void) {
  gnaw_runtime_depth++;
  gnaw_pause_interceptor_checks();
}

static inline void gnaw_leave_runtime(void) {
  gnaw_resume_interceptor_checks();
  gnaw_runtime_depth--;
}

#endif
