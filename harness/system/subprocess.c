#include "system/subprocess.h"

#include "system/files.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static size_t running_count;
static struct sigaction saved_child_action;

static void override_child_action(void) {
  if (running_count++ == 0)
    sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL}, &saved_child_action);
}

static void restore_child_action(void) {
  if (--running_count == 0) sigaction(SIGCHLD, &saved_child_action, nullptr);
}

static void add_redirection(posix_spawn_file_actions_t *actions, int source, int target) {
  if (source > 0)
    posix_spawn_file_actions_adddup2(actions, source, target);
  else
    posix_spawn_file_actions_addopen(actions, target, "/dev/null", O_RDWR, 0);
}

pid_t gnaw_start_subprocess(const struct gnaw_subprocess_config *config, struct gnaw_error *error) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  add_redirection(&actions, config->output_descriptor, STDOUT_FILENO);
  add_redirection(&actions, config->error_descriptor, STDERR_FILENO);
  add_redirection(&actions, 0, STDIN_FILENO);
  if (config->working_directory)
    posix_spawn_file_actions_addchdir_np(&actions, config->working_directory);
  posix_spawnattr_t attributes;
  sigset_t no_signals;
  sigemptyset(&no_signals);
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &no_signals);
  posix_spawnattr_setflags(&attributes, config->has_own_process_group
                                            ? POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP
                                            : POSIX_SPAWN_SETSIGMASK);
  override_child_action();
  pid_t pid;
  int cause = posix_spawnp(&pid, config->arguments[0], &actions, &attributes,
                           (char *const *)config->arguments,
                           config->environment ? (char *const *)config->environment : environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (cause == 0) return pid;
  restore_child_action();
  gnaw_set_error(error, "cannot run %s: %s", config->arguments[0], strerror(cause));
  return -1;
}

int gnaw_wait_for_subprocess(pid_t pid) {
  int status = 0;
  pid_t reaped_pid = (pid_t)TEMP_FAILURE_RETRY(waitpid(pid, &status, 0));
  restore_child_action();
  if (reaped_pid != pid) return -1;
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

int gnaw_run_subprocess(const char *const *arguments, struct gnaw_byte_buffer *output,
                        bool include_errors, struct gnaw_error *error) {
  int pipe_ends[2];
  if (pipe2(pipe_ends, O_CLOEXEC) != 0) {
    gnaw_set_error(error, "cannot run %s: %s", arguments[0], strerror(errno));
    return -1;
  }
  const struct gnaw_subprocess_config config = {.arguments = arguments,
                                                .output_descriptor = pipe_ends[1],
                                                .error_descriptor =
                                                    include_errors ? pipe_ends[1] : 0};
  pid_t pid = gnaw_start_subprocess(&config, error);
  close(pipe_ends[1]);
  gnaw_read_descriptor(pipe_ends[0], output);
  close(pipe_ends[0]);
  if (pid < 0) return -1;
  int status = gnaw_wait_for_subprocess(pid);
  if (status < 0) gnaw_set_error(error, "cannot get the exit status of %s", arguments[0]);
  return status;
}
