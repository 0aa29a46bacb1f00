#include "threads/unmodeled_calls.h"

#include "api/executor.h"
#include "base/text.h"
#include "threads/scheduler.h"

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <stdio.h>
#include <string.h>
#include <ucontext.h>

constexpr int MAX_LIBRARY_FRAMES = 32;

static bool is_syscall_instruction(const uint8_t *code) { return code[0] == 0x0f && code[1] == 5; }

/* A signal rewinds a blocked system call to its instruction, or makes it return EINTR. */
static bool is_blocked_in_kernel(const uint8_t *instruction, greg_t result) {
  return is_syscall_instruction(instruction) ||
         (result == -EINTR && is_syscall_instruction(instruction - 2));
}

static bool can_another_thread_run(const struct gnaw_thread *self) {
  for (const struct gnaw_thread *thread = gnaw_threads;
       thread < gnaw_threads + gnaw_scheduler.thread_count; thread++)
    if (thread != self &&
        (thread->state == GNAW_RUNNABLE ||
         (thread->state == GNAW_BLOCKED && thread->wait.deadline != GNAW_NO_DEADLINE)))
      return true;
  return false;
}

/* Returns the outermost exported function of the library that holds `instruction`, or nullptr. */
static const char *find_entry_function(const void *instruction) {
  void *frames[MAX_LIBRARY_FRAMES];
  int count = backtrace(frames, MAX_LIBRARY_FRAMES), index = 0;
  while (index < count && frames[index] != instruction) index++;
  Dl_info innermost, symbol;
  if (!dladdr(instruction, &innermost)) return nullptr;
  const char *name = innermost.dli_sname;
  if (!strstr(innermost.dli_fname, ".so")) return name;
  for (index++; index < count; index++) {
    if (!dladdr((char *)frames[index] - 1, &symbol) || symbol.dli_fbase != innermost.dli_fbase)
      break;
    if (symbol.dli_sname) name = symbol.dli_sname;
  }
  /* glibc exports these aliases of its public names. */
  static const char *const prefixes[] = {"_IO_", "__libc_", "__isoc99_", "__isoc23_", "__"};
  for (size_t i = 0; name && i < GNAW_ARRAY_LENGTH(prefixes); i++)
    if (gnaw_has_prefix(name, prefixes[i])) return name + strlen(prefixes[i]);
  return name;
}

void gnaw_reject_blocked_call(const void *signal_context) {
  const greg_t *registers = ((const ucontext_t *)signal_context)->uc_mcontext.gregs;
  const uint8_t *instruction = (const uint8_t *)registers[REG_RIP];
  const struct gnaw_thread *self = gnaw_current_thread;
  if (!self || !is_blocked_in_kernel(instruction, registers[REG_RAX]) ||
      !can_another_thread_run(self))
    return;
  const char *name = find_entry_function(instruction);
  char message[256];
  snprintf(message, sizeof message,
           "%s in thread %u blocked until the timeout. The scheduler does not model that wait, so "
           "no other thread could run",
           name ? name : "a system call", self->index);
  gnaw_set_execution_result(&gnaw_active_executor->state->result, GNAW_USAGE_ERROR,
                            gnaw_scheduler.location, message, nullptr);
}
