/* Reads the state of processes from /proc. */
#ifndef GNAW_WORKER_PROCESS_TABLE_H
#define GNAW_WORKER_PROCESS_TABLE_H

#include "base/memory.h"

#include <sys/types.h>

struct gnaw_process_status {
  bool is_runnable; /* its main thread */
  pid_t parent, group;
  size_t thread_count, resident_bytes;
};

/* Returns zeros if there is no such process. Allocates nothing. */
struct gnaw_process_status gnaw_read_process_status(pid_t pid);

typedef GNAW_VECTOR(pid_t) gnaw_pid_list;

/* Appends the children of this process that are outside its process group. */
void gnaw_list_detached_children(gnaw_pid_list *children);

#endif
