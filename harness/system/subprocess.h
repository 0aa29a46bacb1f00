/* Runs other programs. From a start to its wait, SIGCHLD has its default action, so that neither
 * SIG_IGN nor a handler of the code under test discards the exit status. Not thread-safe. */
#ifndef GNAW_SYSTEM_SUBPROCESS_H
#define GNAW_SYSTEM_SUBPROCESS_H

#include "base/buffer.h"
#include "system/error.h"

#include <sys/types.h>

struct gnaw_subprocess_config {
  const char *const *arguments;   /* ends with nullptr; arguments[0] is searched for on PATH */
  const char *const *environment; /* "NAME=value" up to nullptr; nullptr inherits */
  const char *working_directory;  /* nullptr inherits */
  int output_descriptor, error_descriptor; /* 0 selects /dev/null, which is also the input */
  bool has_own_process_group;
};

/* Returns the process id, to be passed to gnaw_wait_for_subprocess, or -1. To run several at once,
 * find the one that has ended with waitid(P_ALL, 0, &info, WEXITED | WNOWAIT). */
[[nodiscard]] pid_t gnaw_start_subprocess(const struct gnaw_subprocess_config *config,
                                          struct gnaw_error *error);

/* Returns the exit status, 128 + N after signal N, or -1 if another waiter reaped the process. */
int gnaw_wait_for_subprocess(pid_t pid);

/* Runs a program to its end, and appends its standard output to `output`, with its standard error
 * if `include_errors`. Returns as gnaw_wait_for_subprocess does; -1 sets `error`. */
int gnaw_run_subprocess(const char *const *arguments, struct gnaw_byte_buffer *output,
                        bool include_errors, struct gnaw_error *error);

#endif
