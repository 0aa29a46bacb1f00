
/* usage: verifier REPLAY_INDEX RULE LOG_PATH EVENTS_PATH */
#include <signal.h>
#include <sys/resource.h>
#include <sys/time.h>

#define SCAN_UNINSTRUMENTED __attribute__((no_sanitize("address", "undefined")))

/* The library's objects have coverage instrumentation. The sanitizers define the other hooks. */
SCAN_UNINSTRUMENTED void __sanitizer_cov_trace_pc(void) {}
SCAN_UNINSTRUMENTED void __sanitizer_cov_trace_cmpf(float a, float b) {}
SCAN_UNINSTRUMENTED void __sanitizer_cov_trace_cmpd(double a, double b) {}

int __lsan_do_recoverable_leak_check(void);
int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                              void (*)(const volatile void *));
const char *__lsan_default_options(void) { return "use_stacks=0:use_registers=0"; }

static FILE *scan_events_file;
static bool scan_checks_leaks;
static const unsigned long long *scan_stack_base;

/* The leak check before each call identifies the call that lost a block. */
static void scan_record_event(const char *kind, const char *name, double number) {
  static int call_count;
  if (strcmp(kind, "call") == 0 && call_count++ && scan_checks_leaks &&
      __lsan_do_recoverable_leak_check())
    _Exit(1);
  fprintf(scan_events_file, "%s %.0f %s\n", kind, __builtin_fabs(number), name);
}

static void (*scan_properties[SCAN_REPLAY_COUNT])(void), (*scan_setup_function)(void);

static void repro_register(const char *name, void (*body)(void), void (*setup)(void)) {
  scan_properties[atoi(name + strlen("scan_replay"))] = body;
  scan_setup_function = setup;
}

static void repro_exit(int status) {
  if (status == 1) scan_record_event("check", "", 0);
  _Exit(status);
}

static void scan_on_malloc(const volatile void *block, size_t size) {}

static void scan_on_free(const volatile void *block) {
  static int free_count;
  if (free_count++ < 2000) fprintf(scan_events_file, "free %zu\n", (size_t)block);
}

static long scan_sample_interval_ms = 1000, scan_recurrence_count;

static void scan_exit_at_timeout(int number) {
  _Exit(scan_recurrence_count > 20 ? SCAN_ENDLESS_LOOP_STATUS : 128 + SIGPROF);
}

/* A blocked process uses no processor time, but blocks again after each sample. A process that only
 * waits for a busy processor does not. */
static bool scan_is_blocked_past_timeout(void) {
  struct rusage usage;
  return getrusage(RUSAGE_SELF, &usage) == 0 &&
         usage.ru_nvcsw > 100 + (SCAN_TIMEOUT_MS + 1000) / scan_sample_interval_ms;
}

/* Collects evidence that a loop is endless and not merely long: hashes the stack, including the
 * registers that the signal saved on it, and counts the states that recur. */
SCAN_UNINSTRUMENTED static void scan_sample_state(int number, siginfo_t *info, void *context) {
  static unsigned long long hashes[1 << 16], last_hash;
  unsigned long long hash = 1;
  const unsigned long long *word = context;
  if (scan_is_blocked_past_timeout()) _Exit(128 + SIGALRM);
  if (scan_stack_base - word > 8192) return;
  for (; word < scan_stack_base; word++) hash = (hash ^ hash >> 29 ^ *word) * 0x9e3779b97f4a7c15;
  scan_recurrence_count += hash != last_hash && hashes[hash >> 48] == hash;
  hashes[hash >> 48] = last_hash = hash;
}

int main(int argc, char **argv) {
  struct repro_value *const tables[] = {SCAN_VALUE_TABLES};
  const struct sigaction sampler = {.sa_sigaction = scan_sample_state,
                                    .sa_flags = SA_SIGINFO | SA_RESTART};
  if (strcmp(argv[2], "hang") == 0) scan_sample_interval_ms = 1;
  const struct timeval interval = {scan_sample_interval_ms / 1000,
                                   scan_sample_interval_ms % 1000 * 1000};
  const struct itimerval sampling = {interval, interval}, disabled = {{0, 0}, {0, 0}},
                         timeout = {{0, 0}, {SCAN_TIMEOUT_MS / 1000, SCAN_TIMEOUT_MS % 1000 * 1000}};
  scan_log_file = fopen(argv[3], "w");
  scan_events_file = fopen(argv[4], "w");
  if (!scan_log_file || !scan_events_file) return 2;
  setbuf(scan_events_file, NULL);
  scan_on_event = scan_record_event;
  scan_checks_leaks = strcmp(argv[2], "memory-leak") == 0;

  scan_stack_base = __builtin_frame_address(0);
  sigaction(SIGALRM, &sampler, NULL);
  signal(SIGPROF, scan_exit_at_timeout);
  setitimer(ITIMER_REAL, &sampling, NULL);
  setitimer(ITIMER_PROF, &timeout, NULL);
  if (scan_setup_function) scan_setup_function();
  __sanitizer_install_malloc_and_free_hooks(scan_on_malloc, scan_on_free);
  repro_run_case(scan_properties[atoi(argv[1])], tables[atoi(argv[1])]);
  setitimer(ITIMER_REAL, &disabled, NULL);
  setitimer(ITIMER_PROF, &disabled, NULL);
  return 0;
}
