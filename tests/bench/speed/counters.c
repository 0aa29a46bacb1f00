#include "counters.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

struct case_counters *counters;

void open_counters(void) {
  char path[4096];
  snprintf(path, sizeof path, "%s/XXXXXX", getenv("COUNTER_DIRECTORY"));
  const int file = mkstemp(path);
  if (file < 0 || ftruncate(file, sizeof *counters) != 0) abort();
  counters = mmap(NULL, sizeof *counters, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
}
