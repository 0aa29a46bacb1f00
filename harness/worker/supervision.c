#include "worker/supervision.h"

#include "crash/handlers.h"
#include "system/clock.h"
#include "worker/process_table.h"
#include "worker/watchdog.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr double SIGNAL_CHECK_INTERVAL_SECONDS = 0.01;

static struct {
  sigset_t blocked_signals, original_mask;
  struct sigaction original_child_action;
  int was_subreaper;
  bool is_interrupted, has_threads;
  double last_signal_check_seconds;
  gnaw_pid_list spared_children; /* live workers, and the program's own children */
  pid_t unreaped_pid;
  bool unreaped_has_forked;
} supervision;

void gnaw_begin_supervision(void) {
  static const int signals[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGXFSZ};
  sigemptyset(&supervision.blocked_signals);
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(signals); i++) {
    /* Under nohup, SIGHUP stays ignored. */
    struct sigaction action;
    sigaction(signals[i], nullptr, &action);
    if (signals[i] != SIGHUP || action.sa_handler != SIG_IGN)
      sigaddset(&supervision.blocked_signals, signals[i]);
  }
  sigaction(SIGCHLD, &(struct sigaction){.sa_handler = SIG_DFL},
            &supervision.original_child_action);
  sigprocmask(SIG_BLOCK, &supervision.blocked_signals, &supervision.original_mask);
  /* A daemon that a case started becomes this process's child when its worker terminates. */
  prctl(PR_GET_CHILD_SUBREAPER, &supervision.was_subreaper);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  gnaw_list_detached_children(&supervision.spared_children);
  supervision.is_interrupted = false;
  supervision.has_threads = gnaw_read_process_status(getpid()).thread_count > 1;
  gnaw_prepare_unwinder();
}

bool gnaw_has_threads_before_fork(void) { return supervision.has_threads; }

static bool receive_signal(long timeout_ns) {
  int number = sigtimedwait(&supervision.blocked_signals, nullptr,
                            &(struct timespec){.tv_nsec = timeout_ns});
  if (number == SIGINT || number == SIGTERM || number == SIGHUP) supervision.is_interrupted = true;
  return number > 0;
}

static void restore_signals(void) {
  sigaction(SIGCHLD, &supervision.original_child_action, nullptr);
  sigprocmask(SIG_SETMASK, &supervision.original_mask, nullptr);
}

static pid_t *find_spared_child(pid_t pid) {
  for (size_t i = 0; i < supervision.spared_children.count; i++)
    if (supervision.spared_children.items[i] == pid) return &supervision.spared_children.items[i];
  return nullptr;
}

static int reap_process(pid_t pid) {
  int status = 0;
  while (waitpid(pid, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

/* Killing one orphan hands its children to this process, so this repeats until there are none. */
static void kill_orphans(void) {
  gnaw_pid_list children = {};
  for (bool has_killed = true; has_killed; children.count = 0) {
    has_killed = false;
    gnaw_list_detached_children(&children);
    for (size_t i = 0; i < children.count; i++) {
      if (find_spared_child(children.items[i]) || kill(children.items[i], SIGKILL) != 0) continue;
      reap_process(children.items[i]);
      has_killed = true;
    }
  }
  free(children.items);
}

int gnaw_reap_killed_worker(void) {
  pid_t pid = supervision.unreaped_pid;
  if (!pid) return 0;
  int status = reap_process(pid);
  /* The rest of its group was killed with it, and is now this process's to reap. */
  while (waitpid(-pid, &(int){}, 0) > 0) continue;
  supervision.unreaped_pid = 0;
  if (supervision.unreaped_has_forked) kill_orphans();
  return status;
}

void gnaw_end_supervision(void) {
  gnaw_reap_killed_worker();
  kill_orphans();
  prctl(PR_SET_CHILD_SUBREAPER, supervision.was_subreaper);
  free(supervision.spared_children.items);
  supervision.spared_children = (gnaw_pid_list){};
  fflush(nullptr);
  while (receive_signal(0)) continue;
  restore_signals();
}

void gnaw_wait_for_workers(void) { receive_signal(GNAW_POLL_INTERVAL_NS); }

bool gnaw_is_interrupted(void) {
  double now = gnaw_get_monotonic_seconds();
  if (now - supervision.last_signal_check_seconds > SIGNAL_CHECK_INTERVAL_SECONDS) {
    while (receive_signal(0)) continue;
    supervision.last_signal_check_seconds = now;
  }
  return supervision.is_interrupted;
}

void gnaw_terminate_with_parent(pid_t parent) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) gnaw_exit_now(0);
}

pid_t gnaw_fork_worker(void) {
  fflush(nullptr);
  pid_t supervisor = getpid(), pid = fork();
  if (pid < 0) return pid;
  /* Both sides set the group, since either may run first. */
  setpgid(pid, pid);
  if (pid > 0) {
    GNAW_PUSH(&supervision.spared_children, pid);
    return pid;
  }
  gnaw_terminate_with_parent(supervisor);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  restore_signals();
  return 0;
}

/* The group is killed first: until its leader is reaped, no other process can have its id. */
void gnaw_kill_worker_process(pid_t pid, bool has_forked) {
  kill(-pid, SIGKILL);
  kill(pid, SIGKILL);
  gnaw_reap_killed_worker();
  *find_spared_child(pid) =
      supervision.spared_children.items[supervision.spared_children.count - 1];
  supervision.spared_children.count--;
  supervision.unreaped_pid = pid;
  supervision.unreaped_has_forked = has_forked;
}
