#include "crash/handlers.h"

#include <execinfo.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Signal handlers and sanitizer hooks have no context argument. */
static struct {
  const struct gnaw_crash_handlers *handlers;
  pid_t installing_process, case_process;
  atomic_flag is_claimed;
  bool has_fork_handler;
} crash_state = {.is_claimed = ATOMIC_FLAG_INIT};

void gnaw_exit_now(int status) {
  for (;;) syscall(SYS_exit_group, status);
}

/* A fork between cases is a fork server's, as in AFL++. Its last child may have left a crash. */
static void adopt_fork_server_child(void) {
  if (!crash_state.handlers || gnaw_active_executor) return;
  crash_state.case_process = getpid();
  gnaw_clear_failure(crash_state.handlers->failure);
}

void gnaw_set_crash_handlers(const struct gnaw_crash_handlers *handlers) {
  if (!crash_state.has_fork_handler) pthread_atfork(nullptr, nullptr, adopt_fork_server_child);
  crash_state.has_fork_handler = true;
  crash_state.handlers = handlers;
  crash_state.installing_process = crash_state.case_process = getpid();
  atomic_flag_clear(&crash_state.is_claimed);
}

const struct gnaw_crash_handlers *gnaw_get_crash_handlers(void) { return crash_state.handlers; }

bool gnaw_is_case_process(void) {
  return crash_state.handlers && getpid() == crash_state.case_process;
}

bool gnaw_has_installed_handlers(void) {
  return crash_state.handlers && getpid() == crash_state.installing_process;
}

struct gnaw_failure *gnaw_claim_failure(void) {
  if (!crash_state.handlers || atomic_flag_test_and_set(&crash_state.is_claimed)) return nullptr;
  struct gnaw_failure *failure = crash_state.handlers->failure;
  if (failure->kind != GNAW_NO_FAILURE) return nullptr;
  gnaw_clear_failure(failure);
  return failure;
}

void gnaw_prepare_unwinder(void) {
  void *frame;
  backtrace(&frame, 1);
}

/* The address to which gnaw's signal handlers return. The next frame was interrupted, not called.
 */
static uintptr_t get_signal_trampoline(void) {
  struct sigaction action = {};
  sigaction(SIGABRT, nullptr, &action);
  return (uintptr_t)action.sa_restorer;
}

[[gnu::noinline]] void gnaw_capture_stack(struct gnaw_failure *failure) {
  void *frames[GNAW_MAX_FRAMES + 8];
  int count = backtrace(frames, GNAW_ARRAY_LENGTH(frames)), first = 0;
  while (first < count && frames[first] != __builtin_return_address(0)) first++;
  first = first < count ? first + 1 : 0;
  uintptr_t trampoline = get_signal_trampoline();
  struct gnaw_stack *stack = &failure->stack;
  gnaw_clear_stack(stack);
  for (int i = first; i < count && stack->count < GNAW_MAX_FRAMES; i++) {
    bool was_interrupted = i > first && (uintptr_t)frames[i - 1] == trampoline;
    if (was_interrupted) stack->count = 0;
    stack->addresses[stack->count++] = (uintptr_t)frames[i] - !was_interrupted;
  }
  gnaw_record_modules(stack);
}

void gnaw_raise_crash(enum gnaw_failure_kind kind, const char *name, const char *detail) {
  if (!gnaw_is_case_process()) return;
  gnaw_enter_runtime();
  struct gnaw_failure *failure = gnaw_claim_failure();
  if (failure) {
    gnaw_set_failure(failure, kind, name);
    snprintf(failure->text.detail, sizeof failure->text.detail, "%s", detail);
    gnaw_capture_stack(failure);
  }
  crash_state.handlers->on_crash(crash_state.handlers->context);
}
