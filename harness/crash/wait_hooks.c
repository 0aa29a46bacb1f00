/* Fails a case that discards the status of a child that crashed. A case that asks for the status
 * can check it, and may expect the crash, as a death test does. The link flags send wait and
 * waitpid here. */
#include "crash/handlers.h"
#include "crash/signal_handlers.h"

#include <stdio.h>
#include <sys/wait.h>

typeof(waitpid) __real_waitpid;
[[gnu::weak]] typeof(waitpid) __wrap_waitpid;
[[gnu::weak]] typeof(wait) __wrap_wait;

#define wait_for_child GNAW_IGNORED_FRAME(wait_for_child)

static pid_t wait_for_child(pid_t pid, int *status, int options) {
  if (status || !gnaw_active_executor) return __real_waitpid(pid, status, options);
  int discarded_status = 0;
  pid_t child = __real_waitpid(pid, &discarded_status, options);
  if (child <= 0 || !WIFSIGNALED(discarded_status) ||
      !gnaw_is_fault_signal(WTERMSIG(discarded_status)))
    return child;
  char name[16], detail[96];
  gnaw_format_signal_name(WTERMSIG(discarded_status), name);
  snprintf(detail, sizeof detail,
           "a child of the case crashed with %s, and its status was discarded", name);
  gnaw_raise_crash(GNAW_FAILURE_SIGNAL, name, detail);
  return child;
}

pid_t __wrap_waitpid(pid_t pid, int *status, int options) {
  return wait_for_child(pid, status, options);
}

pid_t __wrap_wait(int *status) { return wait_for_child(-1, status, 0); }
