/* The supervisor's process-wide state: its blocked signals and its children. */
#ifndef GNAW_WORKER_SUPERVISION_H
#define GNAW_WORKER_SUPERVISION_H

#include <sys/types.h>

/* Workers are created and used between these two calls, which block the signals that end a run. */
void gnaw_begin_supervision(void);
void gnaw_end_supervision(void);

/* Whether SIGINT, SIGTERM or SIGHUP has arrived. */
bool gnaw_is_interrupted(void);

/* Whether the program had started threads when supervision began. A worker has none of them. */
bool gnaw_has_threads_before_fork(void);

/* Sleeps until a worker signals, or for one poll interval. */
void gnaw_wait_for_workers(void);

/* Forks a worker process, which leads its own process group and terminates with the supervisor. */
pid_t gnaw_fork_worker(void);

/* Kills a worker and its process group. With `has_forked`, the descendants that left the group are
 * killed as well when it is reaped; otherwise they are killed when supervision ends. */
void gnaw_kill_worker_process(pid_t pid, bool has_forked);

/* Waits for the last killed worker, and returns its wait status. The next worker may start while
 * the kernel tears it down, but it may hold locks and ports, so no case or setup runs before this.
 */
int gnaw_reap_killed_worker(void);

/* For a process that has just been forked: it is killed when `parent` terminates. */
void gnaw_terminate_with_parent(pid_t parent);

#endif
