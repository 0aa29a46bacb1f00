#include "crash/signal_handlers.h"

#include "api/executor.h"
#include "crash/handlers.h"

#include <stdio.h>
#include <ucontext.h>
#include <unistd.h>

constexpr size_t SIGNAL_STACK_SIZE = 256 << 10;
constexpr uintptr_t NULL_PAGE_SIZE = 1 << 16;
constexpr uintptr_t MAX_FRAME_SIZE = 1 << 20;

static uintptr_t main_stack_top;

bool gnaw_is_fault_signal(int number) {
  return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
         number == SIGABRT || number == SIGTRAP || number == SIGSYS;
}

static uintptr_t get_stack_pointer([[maybe_unused]] const ucontext_t *context) {
#if defined __x86_64__
  return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined __i386__
  return (uintptr_t)context->uc_mcontext.gregs[REG_ESP];
#elif defined __aarch64__
  return (uintptr_t)context->uc_mcontext.sp;
#else
  return 0;
#endif
}

static void describe_signal(struct gnaw_failure *failure, const siginfo_t *info,
                            const ucontext_t *context) {
  uintptr_t address = (uintptr_t)info->si_addr, stack_pointer = get_stack_pointer(context);
  bool is_access = (info->si_signo == SIGSEGV || info->si_signo == SIGBUS) && info->si_code > 0;
  if (is_access && address + NULL_PAGE_SIZE > stack_pointer &&
      address < stack_pointer + MAX_FRAME_SIZE && address < main_stack_top) {
    gnaw_set_failure(failure, GNAW_FAILURE_STACK_OVERFLOW, "stack-overflow");
    return;
  }
  char name[16];
  gnaw_format_signal_name(info->si_signo, name);
  gnaw_set_failure(failure, GNAW_FAILURE_SIGNAL, name);
  failure->is_wild_pointer = is_access && (address >= NULL_PAGE_SIZE || info->si_code == SI_KERNEL);
  if (is_access && info->si_code != SI_KERNEL)
    snprintf(failure->text.detail, sizeof failure->text.detail, "bad access at address %#zx%s",
             (size_t)address, address < NULL_PAGE_SIZE ? ", through a null pointer" : "");
}

static void gnaw_handle_fault_signal(int number, siginfo_t *info, void *context) {
  gnaw_enter_runtime();
  if (gnaw_has_installed_handlers()) {
    struct gnaw_failure *failure = gnaw_claim_failure();
    if (failure) {
      describe_signal(failure, info, context);
      gnaw_capture_stack(failure);
      gnaw_check_for_crash(gnaw_get_crash_handlers());
    }
    /* Another thread is recording the first crash. */
    if (number != SIGABRT) sleep(1);
  }
  /* A forked child terminates as it would have without gnaw. */
  signal(number, SIG_DFL);
  raise(number);
}

static void gnaw_handle_stack_signal(int, siginfo_t *info, void *context) {
  if (!gnaw_has_installed_handlers() || info->si_pid != getppid()) return;
  struct gnaw_failure *failure = gnaw_claim_failure();
  if (!failure) return;
  gnaw_enter_runtime();
  gnaw_set_failure(failure, GNAW_FAILURE_HANG, "hang");
  gnaw_capture_stack(failure);
  const struct gnaw_executor *executor = gnaw_active_executor;
  if (executor && executor->on_timeout) executor->on_timeout(context);
  gnaw_check_for_crash(gnaw_get_crash_handlers());
}

void gnaw_install_signal_handlers(void) {
  static char signal_stack[SIGNAL_STACK_SIZE];
  main_stack_top = (uintptr_t)__builtin_frame_address(0);
  sigaltstack(&(stack_t){.ss_sp = signal_stack, .ss_size = sizeof signal_stack}, nullptr);
  struct sigaction action = {.sa_sigaction = gnaw_handle_fault_signal,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK};
  for (int number = 1; number <= SIGSYS; number++)
    if (gnaw_is_fault_signal(number)) sigaction(number, &action, nullptr);
  action.sa_sigaction = gnaw_handle_stack_signal;
  action.sa_flags |= SA_RESTART;
  sigaction(GNAW_STACK_SIGNAL, &action, nullptr);
}
