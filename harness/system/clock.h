#ifndef GNAW_SYSTEM_CLOCK_H
#define GNAW_SYSTEM_CLOCK_H

#include <time.h>

static inline double gnaw_read_clock_seconds(clockid_t clock) {
  struct timespec now = {0};
  clock_gettime(clock, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static inline double gnaw_get_monotonic_seconds(void) {
  return gnaw_read_clock_seconds(CLOCK_MONOTONIC);
}

#endif
