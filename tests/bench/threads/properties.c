/* The properties NAME and NAME_fixed of each bug in BUG_LIST. If SEARCH_TIME_FILE names a file, the
 * first process that runs a case writes to it the seconds from its first case to its latest. */
#include "classic_bugs.h"

#include <fcntl.h>
#include <gnaw.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

void wait_for_start(int) {}

void report_violation(const char *location, const char *condition) {
  GNAW_FAIL("%s: %s", location, condition);
}

static double *search_seconds, start_seconds;

static double get_monotonic_seconds() {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void start_timer() {
  const char *path = getenv("SEARCH_TIME_FILE");
  int descriptor = path ? open(path, O_RDWR | O_CREAT | O_EXCL, 0600) : -1;
  if (descriptor >= 0 && write(descriptor, &(double){}, sizeof(double)) == sizeof(double)) {
    search_seconds = mmap(nullptr, sizeof(double), PROT_WRITE, MAP_SHARED, descriptor, 0);
    *search_seconds = 0;
  }
  start_seconds = get_monotonic_seconds();
}

static void record_search_time(void *) {
  if (search_seconds) *search_seconds = get_monotonic_seconds() - start_seconds;
}

static void run_bug(void (*function)(void *), bool is_fixed) {
  if (start_seconds == 0) start_timer();
  GNAW_DEFER(record_search_time, (void *)nullptr);
  gnaw_run_threads("preemptions", function, &is_fixed);
}

#define DEFINE_PROPERTIES(name)                                                                    \
  GNAW_PROPERTY(name) { run_bug(run_##name, false); }                                              \
  GNAW_PROPERTY(name##_fixed) { run_bug(run_##name, true); }

BUG_LIST(DEFINE_PROPERTIES)
