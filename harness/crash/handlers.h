/* Records the first crash of a process. The hooks for signals, exits and sanitizer reports share
 * it. */
#ifndef GNAW_CRASH_HANDLERS_H
#define GNAW_CRASH_HANDLERS_H

#include "api/executor.h"
#include "crash/failure.h"

#include <sys/types.h>

/* Only `failure` and `on_crash` are required. */
struct gnaw_crash_handlers {
  /* Receives the first crash. It is shared memory, so that a case's forked child can write it. */
  struct gnaw_failure *failure;
  void *context;
  /* Called once `failure` is complete. It must terminate the process. */
  void (*on_crash)(void *context);
  /* Called as a sanitizer starts its report, before it symbolizes, and after the report's summary.
   * If they return and the sanitizer continues, gnaw_check_for_crash ends the process. */
  void (*on_report_start)(void *context);
  void (*on_report_end)(void *context);
  /* Called as a stack is printed during a case with no report, as libFuzzer does for a signal. */
  void (*on_stack_trace)(void *context);
  /* Called when the process calls exit outside a case. */
  void (*on_exit)(void *context, int status);
  /* Whether _exit(status) during a case is the fuzzing engine ending its own report. */
  bool (*is_engine_exit)(void *context, int status);
};

/* `handlers` must outlive its use; nullptr removes them. */
void gnaw_set_crash_handlers(const struct gnaw_crash_handlers *handlers);
const struct gnaw_crash_handlers *gnaw_get_crash_handlers(void);

/* Whether this process runs the cases itself: it installed the handlers, or is a fork server's
 * child. False in a child that a case has forked. */
bool gnaw_is_case_process(void);

/* Whether this is the process that installed the handlers. */
bool gnaw_has_installed_handlers(void);

/* Returns the cleared failure record for the caller to fill in, or nullptr if there are no handlers
 * or a crash is already recorded. */
struct gnaw_failure *gnaw_claim_failure(void);

/* Records the stack of the caller's caller, or of the code that a signal interrupted. */
void gnaw_capture_stack(struct gnaw_failure *failure);

/* Loads the unwinder, so that a crashing process does not have to. */
void gnaw_prepare_unwinder(void);

/* Records a crash that gnaw has detected itself, unless one is recorded, and calls on_crash. */
#define gnaw_raise_crash GNAW_IGNORED_FRAME(raise_crash)
void gnaw_raise_crash(enum gnaw_failure_kind kind, const char *name, const char *detail);

/* Calls on_crash if a sanitizer has reported and continued, in this process or in a child. */
static inline void gnaw_check_for_crash(const struct gnaw_crash_handlers *handlers) {
  if (GNAW_UNLIKELY(handlers->failure->kind != GNAW_NO_FAILURE))
    handlers->on_crash(handlers->context);
}

/* Ends the process with no handler and no hook. */
[[noreturn]] void gnaw_exit_now(int status);

#endif
