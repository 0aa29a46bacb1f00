#include "crash/exit_hooks.h"

#include "crash/handlers.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define reject_exit GNAW_IGNORED_FRAME(reject_exit)
#define reject_exec GNAW_IGNORED_FRAME(reject_exec)
#define handle_exit GNAW_IGNORED_FRAME(handle_exit)
#define handle_quick_exit GNAW_IGNORED_FRAME(handle_quick_exit)
#define exec_argument_list GNAW_IGNORED_FRAME(exec_argument_list)

static bool is_running_setup;

void gnaw_set_running_setup(bool is_running) { is_running_setup = is_running; }

static bool is_running_user_code(void) {
  if (gnaw_runtime_depth > 0) return false;
  return gnaw_active_executor ? gnaw_is_case_process()
                              : is_running_setup && gnaw_has_installed_handlers();
}

static void reject_exit(const char *function, int status) {
  if (!is_running_user_code()) return;
  char detail[64];
  gnaw_enter_runtime();
  snprintf(detail, sizeof detail, "the %s called %s(%d)", gnaw_active_executor ? "case" : "setup",
           function, status);
  gnaw_raise_crash(GNAW_FAILURE_EXIT, function, detail);
}

static void handle_exit(int status, void *) {
  const struct gnaw_crash_handlers *handlers = gnaw_get_crash_handlers();
  if (!handlers) return;
  reject_exit("exit", status);
  /* The remaining handlers of a case's child are its parent's, such as libFuzzer's crash report. */
  if (gnaw_active_executor) {
    fflush(nullptr);
    gnaw_exit_now(status);
  }
  if (handlers->on_exit && gnaw_has_installed_handlers())
    handlers->on_exit(handlers->context, status);
}

static void handle_quick_exit(void) {
  if (is_running_user_code())
    gnaw_raise_crash(GNAW_FAILURE_EXIT, "_exit", "the case called quick_exit");
}

void gnaw_install_exit_hooks(bool handles_exit) {
  if (handles_exit) on_exit(handle_exit, nullptr);
  at_quick_exit(handle_quick_exit);
}

void gnaw_assert_no_raw_exit(int status) {
  const struct gnaw_crash_handlers *handlers = gnaw_get_crash_handlers();
  if (handlers &&
      !(handlers->is_engine_exit && handlers->is_engine_exit(handlers->context, status)))
    reject_exit("_exit", status);
  gnaw_exit_now(status);
}

static bool is_on_search_path(const char *file) {
  const char *directories = getenv("PATH");
  if (!directories) directories = "/bin:/usr/bin";
  for (;; directories++) {
    char path[PATH_MAX];
    const char *end = strchrnul(directories, ':');
    int length = (int)(end - directories);
    snprintf(path, sizeof path, "%.*s%s%s", length, directories, length ? "/" : "", file);
    if (access(path, X_OK) == 0) return true;
    directories = end;
    if (!*directories) return false;
  }
}

/* An exec of a file that cannot be executed returns to the case, and is no failure. */
static void reject_exec(const char *file, bool searches_path) {
  if (!is_running_user_code()) return;
  if (searches_path && !strchr(file, '/') ? is_on_search_path(file) : access(file, X_OK) == 0)
    gnaw_raise_crash(GNAW_FAILURE_EXIT, "exec", "the case replaced its process with exec");
}

/* The link flags send the program's calls to these. They are weak, so that its own mocks override
 * them. */
#define DECLARE_WRAPPER(function) [[gnu::weak]] typeof(function) __wrap_##function
#define DEFINE_EXEC_WRAPPER(function, searches_path, arguments, ...)                               \
  typeof(function) __real_##function;                                                              \
  DECLARE_WRAPPER(function);                                                                       \
  int __wrap_##function(const char *file, __VA_ARGS__) {                                           \
    reject_exec(file, searches_path);                                                              \
    return __real_##function arguments;                                                            \
  }

DEFINE_EXEC_WRAPPER(execv, false, (file, argv), char *const argv[])
DEFINE_EXEC_WRAPPER(execvp, true, (file, argv), char *const argv[])
DEFINE_EXEC_WRAPPER(execve, false, (file, argv, envp), char *const argv[], char *const envp[])
DEFINE_EXEC_WRAPPER(execvpe, true, (file, argv, envp), char *const argv[], char *const envp[])

static int exec_argument_list(const char *file, const char *first, va_list rest, bool searches_path,
                              bool has_environment) {
  va_list copy;
  va_copy(copy, rest);
  size_t count = 1;
  for (const char *argument = first; argument; argument = va_arg(copy, const char *)) count++;
  char *const *envp = has_environment ? va_arg(copy, char *const *) : environ;
  va_end(copy);
  /* A child of vfork may not call malloc. */
  char **argv = __builtin_alloca(count * sizeof *argv);
  argv[0] = (char *)first;
  for (size_t i = 1; i < count; i++) argv[i] = va_arg(rest, char *);
  reject_exec(file, searches_path);
  return (searches_path ? __real_execvpe : __real_execve)(file, argv, envp);
}

#define DEFINE_EXEC_LIST_WRAPPER(function, searches_path, has_environment)                         \
  DECLARE_WRAPPER(function);                                                                       \
  int __wrap_##function(const char *file, const char *first, ...) {                                \
    va_list rest;                                                                                  \
    va_start(rest, first);                                                                         \
    int result = exec_argument_list(file, first, rest, searches_path, has_environment);            \
    va_end(rest);                                                                                  \
    return result;                                                                                 \
  }

DEFINE_EXEC_LIST_WRAPPER(execl, false, false)
DEFINE_EXEC_LIST_WRAPPER(execlp, true, false)
DEFINE_EXEC_LIST_WRAPPER(execle, false, true)
