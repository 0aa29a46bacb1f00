/* Clocks and sleeps. In a schedule, each clock starts at its real value and advances virtually. */
#ifndef GNAW_THREADS_VIRTUAL_TIME_H
#define GNAW_THREADS_VIRTUAL_TIME_H

#include "threads/thread.h"

#include <time.h>

void gnaw_reset_virtual_time(void);

/* Both return a deadline for gnaw_block_thread. nullptr is GNAW_NO_DEADLINE. */
int64_t gnaw_get_deadline_at(clockid_t clock, const struct timespec *time);
int64_t gnaw_get_deadline_after(const struct timespec *duration);

static inline bool gnaw_is_valid_time(const struct timespec *time) {
  return !time || (time->tv_nsec >= 0 && time->tv_nsec < 1'000'000'000);
}

void gnaw_sleep_until(struct gnaw_thread *self, int64_t deadline);

#endif
