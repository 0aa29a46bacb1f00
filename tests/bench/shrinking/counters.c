#include "counters.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

static struct shrink_counters {
  double execution_count, failure_time, last_execution_time;
} *counters;

__attribute__((constructor)) static void open_counters(void) {
  const char *path = getenv("COUNTER_FILE");
  const int file = path ? open(path, O_RDWR | O_CREAT, 0600) : -1;
  if (file < 0 || ftruncate(file, sizeof *counters) != 0) abort();
  counters = mmap(NULL, sizeof *counters, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
}

static double get_seconds(void) {
  struct timespec time = {0};
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

void count_execution(void) {
  if (counters->failure_time == 0) return;
  counters->execution_count++;
  counters->last_execution_time = get_seconds();
}

void count_failure(void) {
  if (counters->failure_time == 0) counters->failure_time = get_seconds();
}
