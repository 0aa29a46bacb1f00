#include "threads/virtual_time.h"

#include "threads/scheduler.h"

#include <errno.h>
#include <signal.h>
#include <sys/time.h>
#include <threads.h>
#include <unistd.h>

constexpr int64_t SECOND = 1'000'000'000;
/* A time from here on, in the year 2223, is never reached. */
constexpr int64_t MAX_SECONDS = 8'000'000'000;

/* The real values of the wall clock and the monotonic clock at their first use in this run. */
static int64_t clock_origins[2];

void gnaw_reset_virtual_time(void) { clock_origins[0] = clock_origins[1] = 0; }

static int64_t get_clock_origin(clockid_t clock) {
  bool is_monotonic = clock != CLOCK_REALTIME && clock != CLOCK_REALTIME_COARSE;
  if (!clock_origins[is_monotonic]) {
    struct timespec time;
    GNAW_ORIGINAL(clock_gettime)(is_monotonic ? CLOCK_MONOTONIC : CLOCK_REALTIME, &time);
    /* Whole seconds, so that time() and a deadline computed from it behave alike in every run. */
    clock_origins[is_monotonic] = (time.tv_sec + 1) * SECOND;
  }
  return clock_origins[is_monotonic];
}

static int64_t add_time(int64_t offset, const struct timespec *time) {
  if (!time || time->tv_sec >= MAX_SECONDS - GNAW_MAX(offset, 0) / SECOND) return GNAW_NO_DEADLINE;
  return offset + GNAW_MAX(time->tv_sec, 0) * SECOND + time->tv_nsec % SECOND;
}

int64_t gnaw_get_deadline_at(clockid_t clock, const struct timespec *time) {
  return add_time(-get_clock_origin(clock), time);
}

int64_t gnaw_get_deadline_after(const struct timespec *duration) {
  return add_time(gnaw_scheduler.now, duration);
}

void gnaw_sleep_until(struct gnaw_thread *self, int64_t deadline) {
  gnaw_reach_quiet_step(self);
  if (deadline <= gnaw_scheduler.now)
    gnaw_yield_thread(self);
  else
    gnaw_block_thread(self, (struct gnaw_wait){.deadline = deadline, .is_idle = true});
}

/* libFuzzer measures its timeout in a SIGALRM handler, during which that signal is blocked. */
static bool is_in_alarm_handler(void) {
  sigset_t mask;
  GNAW_ORIGINAL(pthread_sigmask)(SIG_BLOCK, nullptr, &mask);
  return sigismember(&mask, SIGALRM);
}

/* Returns false if the real clock applies. */
static bool read_virtual_clock(clockid_t clock, struct timespec *time, const void *caller) {
  if (!gnaw_get_scheduled_thread() || clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID ||
      clock == CLOCK_THREAD_CPUTIME_ID || is_in_alarm_handler())
    return false;
  /* A loop that polls the clock spins, which makes the time advance. */
  gnaw_reach_step(gnaw_begin_operation("clock read", caller), clock_origins);
  int64_t now = get_clock_origin(clock) + gnaw_scheduler.now;
  *time = (struct timespec){.tv_sec = now / SECOND, .tv_nsec = now % SECOND};
  gnaw_mark_initialized(time, sizeof *time);
  return true;
}

int clock_gettime(clockid_t clock, struct timespec *time) {
  if (read_virtual_clock(clock, time, __builtin_return_address(0))) return 0;
  return GNAW_ORIGINAL(clock_gettime)(clock, time);
}

int timespec_get(struct timespec *time, int base) {
  if (base == TIME_UTC && read_virtual_clock(CLOCK_REALTIME, time, __builtin_return_address(0)))
    return base;
  return GNAW_ORIGINAL(timespec_get)(time, base);
}

int gettimeofday(struct timeval *restrict time, void *restrict zone) {
  int status = GNAW_ORIGINAL(gettimeofday)(time, zone);
  struct timespec now;
  if (status == 0 && read_virtual_clock(CLOCK_REALTIME, &now, __builtin_return_address(0)))
    *time = (struct timeval){.tv_sec = now.tv_sec, .tv_usec = now.tv_nsec / 1000};
  return status;
}

time_t time(time_t *result) {
  struct timespec now;
  if (!read_virtual_clock(CLOCK_REALTIME, &now, __builtin_return_address(0)))
    return GNAW_ORIGINAL(time)(result);
  if (result) {
    *result = now.tv_sec;
    gnaw_mark_initialized(result, sizeof *result);
  }
  return now.tv_sec;
}

static int sleep_for(struct gnaw_thread *self, const struct timespec *duration) {
  if (!gnaw_is_valid_time(duration) || duration->tv_sec < 0) return errno = EINVAL, -1;
  gnaw_sleep_until(self, gnaw_get_deadline_after(duration));
  return 0;
}

int nanosleep(const struct timespec *duration, struct timespec *remaining) {
  GNAW_INTERPOSE(nanosleep, duration, remaining);
  return sleep_for(self, duration);
}

int thrd_sleep(const struct timespec *duration, struct timespec *remaining) {
  GNAW_INTERPOSE(thrd_sleep, duration, remaining);
  return sleep_for(self, duration) == 0 ? 0 : -2;
}

int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time,
                    struct timespec *remaining) {
  GNAW_INTERPOSE(clock_nanosleep, clock, flags, time, remaining);
  if (!gnaw_is_valid_time(time)) return EINVAL;
  gnaw_sleep_until(self, flags & TIMER_ABSTIME ? gnaw_get_deadline_at(clock, time)
                                               : gnaw_get_deadline_after(time));
  return 0;
}

int usleep(useconds_t microseconds) {
  GNAW_INTERPOSE(usleep, microseconds);
  gnaw_sleep_until(self, gnaw_scheduler.now + (int64_t)microseconds * 1000);
  return 0;
}

unsigned sleep(unsigned seconds) {
  GNAW_INTERPOSE(sleep, seconds);
  return (unsigned)sleep_for(self, &(struct timespec){.tv_sec = seconds});
}
