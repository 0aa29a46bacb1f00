#include "worker/process_table.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct gnaw_process_status gnaw_read_process_status(pid_t pid) {
  /* The numbers of the fields in proc_pid_stat(5). */
  enum { PARENT_FIELD = 4, GROUP_FIELD = 5, THREADS_FIELD = 20, RSS_FIELD = 24 };
  char text[1024];
  snprintf(text, sizeof text, "/proc/%d/stat", pid);
  int descriptor = open(text, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return (struct gnaw_process_status){};
  ssize_t size = read(descriptor, text, sizeof text - 1);
  close(descriptor);
  text[GNAW_MAX(size, 0)] = '\0';
  char *name_end = strrchr(text, ')');
  if (!name_end) return (struct gnaw_process_status){};
  long long fields[RSS_FIELD + 1];
  char *cursor = name_end + strlen(") R");
  for (size_t i = PARENT_FIELD; i <= RSS_FIELD; i++) fields[i] = strtoll(cursor, &cursor, 10);
  return (struct gnaw_process_status){.is_runnable = name_end[2] == 'R',
                                      .parent = (pid_t)fields[PARENT_FIELD],
                                      .group = (pid_t)fields[GROUP_FIELD],
                                      .thread_count = (size_t)fields[THREADS_FIELD],
                                      .resident_bytes =
                                          (size_t)fields[RSS_FIELD] * (size_t)getpagesize()};
}

void gnaw_list_detached_children(gnaw_pid_list *children) {
  bool has_children = waitid(P_ALL, 0, &(siginfo_t){}, WEXITED | WNOHANG | WNOWAIT) == 0;
  DIR *directory = has_children ? opendir("/proc") : nullptr;
  if (!directory) return;
  for (const struct dirent *entry; (entry = readdir(directory));) {
    pid_t pid = (pid_t)strtol(entry->d_name, nullptr, 10);
    if (pid <= 0) continue;
    struct gnaw_process_status status = gnaw_read_process_status(pid);
    if (status.parent == getpid() && status.group != getpgrp()) GNAW_PUSH(children, pid);
  }
  closedir(directory);
}
