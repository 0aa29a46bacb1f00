/* Runs a property on one input. This layer alone knows the current case. */
#ifndef GNAW_API_EXECUTOR_H
#define GNAW_API_EXECUTOR_H

#include "api/arena.h"
#include "api/extension.h"
#include "api/registry.h"

#include <setjmp.h>

/* What executions record. In shared memory, it can be read after their process has terminated. */
struct gnaw_execution_state {
  struct gnaw_decoder *decoder;
  struct gnaw_execution_result result;
  struct gnaw_statistics statistics;
};

struct gnaw_execution_state *gnaw_create_execution_state(const struct gnaw_settings *settings,
                                                         enum gnaw_sharing sharing);
void gnaw_free_execution_state(struct gnaw_execution_state *state);

struct gnaw_deferred_call {
  void (*function)(void *);
  void *argument;
};

struct gnaw_case_state {
  const void *key;
  void *block;
};

struct gnaw_executor {
  const struct gnaw_property_ *property;
  struct gnaw_execution_state *state;
  /* Called, if set, when the result is written on a thread that cannot longjmp out of the case. It
   * must terminate the process. */
  void (*on_async_failure)(void);
  /* Sends failures on the case's own thread there too, so that the stack shows the check. */
  bool never_unwinds;

  struct gnaw_arena arena;
  GNAW_VECTOR(struct gnaw_deferred_call) deferred_calls;
  GNAW_VECTOR(struct gnaw_case_state) case_states;
  /* Set while threads share the case; see gnaw_begin_shared_case. */
  void (*on_unwind)(void);
  /* Optional. Called in the signal handler of a timeout, and may record another result. */
  void (*on_timeout)(const void *signal_context);
  uint32_t shared_span_depth;
  jmp_buf exit;
  const char *stack_base;
  _Atomic bool has_result;
  bool is_forked_child;
};

void gnaw_init_executor(struct gnaw_executor *executor, const struct gnaw_property_ *property,
                        struct gnaw_execution_state *state);
void gnaw_free_executor(struct gnaw_executor *executor);

/* Calls the property's `.setup` function, unless this process already has. */
void gnaw_run_setup(const struct gnaw_property_ *property);

#define gnaw_execute GNAW_IGNORED_FRAME(execute)

/* Leaves the trace and the result in executor->state. Notes are recorded if the decoder's
 * `is_reporting` is set. */
enum gnaw_execution_status gnaw_execute(struct gnaw_executor *executor,
                                        const struct gnaw_input *input);

/* The executor that is running a case, seen from any thread, or nullptr. */
extern struct gnaw_executor *_Atomic gnaw_active_executor;

/* The decoder of this thread's case. nullptr outside a case, and while draws are suspended. */
[[gnu::tls_model("initial-exec")]] extern thread_local struct gnaw_decoder *gnaw_current_decoder;

/* Returns the decoder from which this thread draws, or nullptr. */
static inline struct gnaw_decoder *gnaw_get_drawing_decoder(void) {
  return GNAW_UNLIKELY(gnaw_runtime_depth > 0) ? nullptr : gnaw_current_decoder;
}

/* Whether this thread is running a case, be it in the property, a clean-up or gnaw. */
bool gnaw_is_case_thread(void);

/* Until gnaw_end_shared_case, threads that never run at the same time may share the case. Since
 * their loops interleave, a repeat then draws its count first and opens no span. `on_unwind` is
 * called before the case's longjmp, and may return only on the property's own thread. */
void gnaw_begin_shared_case(void (*on_unwind)(void));
void gnaw_end_shared_case(void);

/* Makes the calling thread one of those that share the case. */
void gnaw_join_case(const void *stack_base);

/* The address above every frame of the case on the calling thread, which must be running it. */
const char *gnaw_get_case_stack_base(void);

/* Closes the groups that the running thread has opened in a shared case, before another runs. */
void gnaw_close_thread_spans(void);

/* Leaves the property. The result must already be recorded. */
[[noreturn]] void gnaw_unwind_case(void);

#endif
