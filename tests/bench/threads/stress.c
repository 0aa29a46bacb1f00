/* The baseline: repeats a bug of BUG_LIST on real threads with a start barrier.
 *
 *   stress NAME SECONDS
 *
 * Prints "found" or "missed", and the seconds from the first iteration to the first violation, to
 * the end of an iteration with a report of TSan, or to the start of an iteration that hangs. */
#include "classic_bugs.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

constexpr double HANG_SECONDS = 0.25;
constexpr useconds_t POLL_MICROSECONDS = 20'000;
constexpr int MAX_BARRIER_SPINS = 20000;

static void (*run_bug)(void *);
static double start_seconds;
/* Accesses are relaxed, so that they hide no race from TSan. */
static atomic_int arrival_count;
static atomic_bool has_tsan_report;
static _Atomic double iteration_start_seconds;

static double get_monotonic_seconds() {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static double get_elapsed_seconds() { return get_monotonic_seconds() - start_seconds; }

void wait_for_start(int thread_count) {
  atomic_fetch_add_explicit(&arrival_count, 1, memory_order_relaxed);
  for (long i = 0; atomic_load_explicit(&arrival_count, memory_order_relaxed) < thread_count; i++)
    if (i > MAX_BARRIER_SPINS) sched_yield();
}

[[noreturn]] static void print_result(const char *outcome, double seconds) {
  dprintf(STDOUT_FILENO, "%s %.6f\n", outcome, seconds);
  /* TSan's _exit waits for a second, in which another thread could print a result too. */
  for (;;) syscall(SYS_exit_group, 0);
}

void report_violation(const char *, const char *) { print_result("found", get_elapsed_seconds()); }

/* TSan calls this with its locks held. */
void __tsan_on_report(const void *report);
void __tsan_on_report(const void *) {
  atomic_store_explicit(&has_tsan_report, true, memory_order_relaxed);
}

static void *repeat_bug(void *) {
  start_seconds = get_monotonic_seconds();
  while (!atomic_load_explicit(&has_tsan_report, memory_order_relaxed)) {
    atomic_store_explicit(&iteration_start_seconds, get_elapsed_seconds(), memory_order_relaxed);
    atomic_store_explicit(&arrival_count, 0, memory_order_relaxed);
    run_bug(&(bool){false});
  }
  print_result("found", get_elapsed_seconds());
}

#define SELECT_BUG(name)                                                                           \
  if (strcmp(argv[1], #name) == 0) run_bug = run_##name;

int main(int argc, char **argv) {
  if (argc != 3) return 2;
  BUG_LIST(SELECT_BUG)
  double max_seconds = strtod(argv[2], nullptr), previous_seconds = 0;
  pthread_t thread;
  if (!run_bug || pthread_create(&thread, nullptr, repeat_bug, nullptr) != 0) return 2;
  for (int stalled_poll_count = 0;;) {
    usleep(POLL_MICROSECONDS);
    double seconds = atomic_load_explicit(&iteration_start_seconds, memory_order_relaxed);
    stalled_poll_count = seconds == previous_seconds ? stalled_poll_count + 1 : 0;
    previous_seconds = seconds;
    if (seconds >= max_seconds) print_result("missed", max_seconds);
    if (stalled_poll_count * POLL_MICROSECONDS * 1e-6 > HANG_SECONDS)
      print_result("found", seconds);
  }
}
