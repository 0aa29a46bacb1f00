#include "api/executor.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

#define leave_with_result GNAW_IGNORED_FRAME(leave_with_result)
#define run_deferred_call GNAW_IGNORED_FRAME(deferred_call)
#define abort_outside_case GNAW_IGNORED_FRAME(outside_case)
/* The symbolizer ends the user's frames at this function. */
#define run_case GNAW_IGNORED_FRAME(case)

thread_local struct gnaw_decoder *gnaw_current_decoder;
struct gnaw_executor *_Atomic gnaw_active_executor;
thread_local char gnaw_one_draw_per_statement_;

static thread_local bool is_case_thread;
static thread_local const char *joined_stack_base;

bool gnaw_is_case_thread(void) { return is_case_thread; }

[[noreturn]] static void abort_outside_case(enum gnaw_execution_status status, const char *location,
                                            const char *condition, const char *detail) {
  fprintf(stderr, "%s: %s: %s\n%s\n", location,
          status == GNAW_USAGE_ERROR ? "usage error" : "failed", condition ? condition : "",
          detail ? detail : "");
  if (status == GNAW_USAGE_ERROR) _exit(2);
  abort();
}

static bool is_final_status(enum gnaw_execution_status status) {
  return status == GNAW_FAILED || status == GNAW_USAGE_ERROR;
}

void gnaw_begin_shared_case(void (*on_unwind)(void)) {
  gnaw_active_executor->on_unwind = on_unwind;
  gnaw_active_executor->shared_span_depth = gnaw_current_decoder->depth;
}

void gnaw_end_shared_case(void) { gnaw_active_executor->on_unwind = nullptr; }

const char *gnaw_get_case_stack_base(void) {
  return joined_stack_base ? joined_stack_base : gnaw_active_executor->stack_base;
}

void gnaw_join_case(const void *stack_base) {
  joined_stack_base = stack_base;
  is_case_thread = true;
  gnaw_current_decoder = gnaw_active_executor->state->decoder;
}

void gnaw_close_thread_spans(void) {
  const struct gnaw_executor *executor = gnaw_active_executor;
  gnaw_close_span(executor->state->decoder, executor->shared_span_depth + 1);
}

void gnaw_unwind_case(void) {
  struct gnaw_executor *executor = gnaw_active_executor;
  if (executor->on_unwind) executor->on_unwind();
  _longjmp(executor->exit, 1);
}

[[noreturn]] static void leave_with_result(enum gnaw_execution_status status,
                                           enum gnaw_check_kind kind, uintptr_t code_address,
                                           const char *location, const char *condition,
                                           const char *detail) {
  gnaw_enter_runtime();
  struct gnaw_executor *executor = gnaw_active_executor;
  if (!is_case_thread && !is_final_status(status)) {
    status = GNAW_USAGE_ERROR;
    condition = "only the property's own thread can discard its case or find a witness";
  }
  if (!executor) abort_outside_case(status, location, condition, detail);

  struct gnaw_execution_result *result = &executor->state->result;
  bool is_first = !is_final_status(status) || !atomic_exchange(&executor->has_result, true);
  if (is_first && !is_final_status(result->status)) {
    result->check_kind = kind;
    result->code_address = code_address;
    gnaw_set_execution_result(result, status, location, condition, detail);
  }
  if (is_case_thread && !(is_final_status(status) && executor->never_unwinds)) gnaw_unwind_case();

  if (executor->is_forked_child) _exit(1);
  /* Another thread may still be writing the first result. */
  while (!is_final_status(result->status)) continue;
  if (executor->on_async_failure) executor->on_async_failure();
  abort_outside_case(status, location, condition, detail);
}

void gnaw_end_case(enum gnaw_execution_status status, const char *location, const char *condition,
                   const char *detail) {
  leave_with_result(status, GNAW_CHECK_KIND_CONDITION, 0, location, condition, detail);
}

void gnaw_fail_case(enum gnaw_check_kind kind, uintptr_t code_address, const char *location,
                    const char *condition, const char *detail) {
  leave_with_result(GNAW_FAILED, kind, code_address, location, condition, detail);
}

void gnaw_raise_usage_error(const char *location, const char *name, const char *format, ...) {
  gnaw_enter_runtime();
  char message[1024];
  int length = name ? snprintf(message, sizeof message, "draw '%.200s': ", name) : 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message + length, sizeof message - (size_t)length, format, arguments);
  va_end(arguments);
  gnaw_end_case(GNAW_USAGE_ERROR, location, message, nullptr);
}

static void handle_rejected_draw(enum gnaw_rejection rejection, const char *location,
                                 const char *name, const char *reason) {
  static const char *const limit_messages[] = {
      [GNAW_TOO_MANY_DRAWS] = "too many draws; raise the property's .max_draws",
      [GNAW_TOO_DEEP] = "groups and repeats nested too deeply; raise the property's .max_depth",
      [GNAW_TOO_LARGE] = "more than 64 MiB drawn in one case"};
  if (rejection == GNAW_BAD_DRAW) gnaw_raise_usage_error(location, name, "%s", reason);
  if (rejection != GNAW_TOO_DEEP) gnaw_active_executor->state->statistics.overrun++;
  gnaw_end_case(GNAW_DISCARDED, location, limit_messages[rejection], nullptr);
}

struct gnaw_execution_state *gnaw_create_execution_state(const struct gnaw_settings *settings,
                                                         enum gnaw_sharing sharing) {
  struct gnaw_execution_state *state = gnaw_map_pages(sizeof *state, sharing);
  state->decoder = gnaw_create_decoder(settings->max_draws, settings->max_depth, sharing);
  state->decoder->reject = handle_rejected_draw;
  return state;
}

void gnaw_free_execution_state(struct gnaw_execution_state *state) {
  if (state) gnaw_free_decoder(state->decoder);
  gnaw_unmap_pages(state, sizeof *state);
}

/* The execution state is shared with the parent, which goes on with the case. */
static void detach_forked_child(void) {
  struct gnaw_executor *executor = gnaw_active_executor;
  if (executor) {
    executor->is_forked_child = true;
    pthread_mutex_init(&executor->arena.heap_lock, nullptr);
  }
  gnaw_current_decoder = nullptr;
  is_case_thread = false;
}

void gnaw_init_executor(struct gnaw_executor *executor, const struct gnaw_property_ *property,
                        struct gnaw_execution_state *state) {
  static bool has_fork_handler;
  if (!has_fork_handler) pthread_atfork(nullptr, nullptr, detach_forked_child);
  has_fork_handler = true;
  *executor = (struct gnaw_executor){.property = property, .state = state};
  gnaw_init_arena(&executor->arena);
}

void gnaw_free_executor(struct gnaw_executor *executor) {
  gnaw_free_arena(&executor->arena);
  free(executor->deferred_calls.items);
  free(executor->case_states.items);
}

/* A personality routine that ends the search for a C++ handler, so that an exception calls
 * std::terminate where it was thrown. A handler around gnaw_run would otherwise catch it, and run
 * the rest of the test suite inside the case. pthread_exit still unwinds. */
[[gnu::used, gnu::visibility("hidden")]] _Unwind_Reason_Code
gnaw_stop_exception(int version, _Unwind_Action actions);
_Unwind_Reason_Code gnaw_stop_exception(int, _Unwind_Action actions) {
  return actions & _UA_SEARCH_PHASE ? _URC_FATAL_PHASE1_ERROR : _URC_CONTINUE_UNWIND;
}

/* 0x1b is the encoding DW_EH_PE_pcrel | DW_EH_PE_sdata4. Without unwind tables, no exception
 * passes. */
#ifdef __GCC_HAVE_DWARF2_CFI_ASM
#define STOP_EXCEPTIONS() __asm__ volatile(".cfi_personality 0x1b, gnaw_stop_exception")
#else
#define STOP_EXCEPTIONS()
#endif

[[gnu::noinline]] void gnaw_run_setup(const struct gnaw_property_ *property) {
  static GNAW_VECTOR(void (*)(void)) completed;
  STOP_EXCEPTIONS();
  auto setup = property->settings.setup;
  if (!setup) return;
  for (size_t i = 0; i < completed.count; i++)
    if (completed.items[i] == setup) return;
  GNAW_PUSH(&completed, setup);
  gnaw_resume_interceptor_checks();
  setup();
  gnaw_pause_interceptor_checks();
}

/* GNAW_DEFER has checked the function's type, which may differ from this one in harmless ways. */
#ifdef __clang__
[[clang::no_sanitize("function", "cfi-icall")]]
#endif
static void run_deferred_call(struct gnaw_deferred_call call) {
  gnaw_mark_arguments_initialized(1);
  call.function(call.argument);
}

/* Clean-ups draw like the property itself, unless a longjmp has already decided the result. */
[[gnu::noinline]] static void run_case(struct gnaw_executor *executor) {
  STOP_EXCEPTIONS();
  executor->stack_base = __builtin_frame_address(0);
  if (_setjmp(executor->exit) == 0) {
    gnaw_current_decoder = executor->state->decoder;
    executor->property->body();
  } else {
    gnaw_current_decoder = nullptr;
    while (gnaw_runtime_depth > 0) gnaw_leave_runtime();
  }
  if (executor->is_forked_child) _exit(0);
  /* A check that fails in a clean-up returns to the setjmp, and the other clean-ups still run. */
  while (executor->deferred_calls.count > 0)
    run_deferred_call(executor->deferred_calls.items[--executor->deferred_calls.count]);
}

enum gnaw_execution_status gnaw_execute(struct gnaw_executor *executor,
                                        const struct gnaw_input *input) {
  struct gnaw_execution_state *state = executor->state;
  gnaw_start_decoding(state->decoder, input);
  atomic_store_explicit(&state->result.status, GNAW_PASSED, memory_order_relaxed);
  atomic_store_explicit(&executor->has_result, false, memory_order_relaxed);
  gnaw_count_case(&state->statistics);

  /* A property may run another, as gnaw's properties of itself do. */
  struct gnaw_executor *outer = atomic_load_explicit(&gnaw_active_executor, memory_order_relaxed);
  struct gnaw_decoder *outer_decoder = gnaw_current_decoder;
  atomic_store_explicit(&gnaw_active_executor, executor, memory_order_release);
  is_case_thread = true;
  if (!outer) gnaw_resume_interceptor_checks();
  run_case(executor);
  if (!outer) gnaw_pause_interceptor_checks();
  is_case_thread = outer != nullptr;
  atomic_store_explicit(&gnaw_active_executor, outer, memory_order_release);
  gnaw_current_decoder = outer_decoder;

  gnaw_finish_decoding(state->decoder);
  executor->case_states.count = 0;
  gnaw_reset_arena(&executor->arena);
  enum gnaw_execution_status status = state->result.status;
  if (status == GNAW_PASSED) gnaw_count_pass(&state->statistics);
  if (status == GNAW_DISCARDED)
    gnaw_count_discard(&state->statistics, state->result.location, state->result.condition);
  return status;
}
