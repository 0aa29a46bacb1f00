#include "prove/interrupt.h"

#include "system/directory_tree.h"
#include "tool/support/file_access.h"

#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

static sem_t interruption;
static int interrupted_status;

static void post_interruption(int) { sem_post(&interruption); }

/* Removing a directory is not safe in a signal handler, so a thread does it. */
static void *wait_for_interruption(void *directory) {
  while (sem_wait(&interruption) != 0) continue;
  dprintf(STDERR_FILENO, "\ngnaw prove: interrupted\n");
  gnaw_remove_directory_tree(directory);
  _exit(interrupted_status);
}

void exit_on_interrupt(int exit_status) {
  interrupted_status = exit_status;
  sem_init(&interruption, 0, 0);
  g_thread_new("interrupt", wait_for_interruption, g_path_get_dirname(get_temporary_path("any")));
  signal(SIGINT, post_interruption);
  signal(SIGTERM, post_interruption);
}
