
int libc_getpid(void) __asm__("getpid");
int libc_kill(int process, int signal) __asm__("kill");
int libc_fflush(void *file) __asm__("fflush");
void libc_exit(int status) __asm__("exit") __attribute__((noreturn));
void libc_exit_now(int status) __asm__("_Exit") __attribute__((noreturn));

static int repro_process, repro_pass_status;
static void (*repro_property)(void), (*repro_setup)(void);
static const char *repro_missing_flag; /* without which the failure is not detected */
static bool repro_has_finished;

static int repro_get_pass_status(void) {
  if (!repro_missing_flag) return repro_pass_status;
  libc_dprintf(2, "inconclusive: compile everything with %s\n", repro_missing_flag);
  return 2;
}

static void repro_exit(int status) {
  if (status == 1 && libc_getpid() != repro_process) libc_kill(repro_process, 6); /* SIGABRT */
  libc_fflush(NULL);
  libc_exit_now(status ? status : repro_get_pass_status());
}

static void repro_register(const char *name, void (*body)(void), void (*setup)(void)) {
  if (__builtin_strcmp(name, REPRO_PROPERTY) == 0) repro_property = body, repro_setup = setup;
}

__attribute__((constructor)) static void repro_start(void) { repro_process = libc_getpid(); }

__attribute__((destructor)) static void repro_check_finished(void) {
  if (!repro_has_finished && libc_getpid() == repro_process)
    repro_fail("exit", "the program exited before the case had ended");
}

static void repro_set_up(void) {
  if (repro_setup) repro_setup();
  if (repro_property) return;
  libc_dprintf(2, "inconclusive: with these flags, %s is not defined\n", REPRO_PROPERTY);
  repro_exit(2);
}

/* Unlike repro_exit, this lets a sanitizer check for leaks. */
__attribute__((noreturn)) static void repro_finish(void) {
  if (libc_getpid() != repro_process) libc_exit_now(0);
  repro_has_finished = true;
  libc_exit(repro_get_pass_status());
}

__attribute__((weak)) void repro_asan_function(void) __asm__("__asan_init");
__attribute__((weak)) void repro_msan_function(void) __asm__("__msan_init");
__attribute__((weak)) void repro_tsan_function(void) __asm__("__tsan_init");
__attribute__((weak)) void repro_lsan_function(void) __asm__("__lsan_do_leak_check");
__attribute__((weak)) void repro_ubsan_function(void) __asm__("__ubsan_handle_add_overflow");

int libc_fork(void) __asm__("fork");
int libc_waitpid(int process, int *status, int options) __asm__("waitpid");

/* Continues in a child, so that a call of _exit or exec there is seen as a failure. */
static void repro_supervise(void) {
  enum { PASS_STATUS = 99 };
  int status = 0;
  libc_fflush(NULL);
  const int child = libc_fork();
  repro_process = libc_getpid();
  repro_pass_status = child == 0 ? PASS_STATUS : 0;
  if (child == 0) return;
  libc_waitpid(child, &status, 0);
  if (status != PASS_STATUS << 8) repro_fail("exit", "the process ended before the case had");
  repro_exit(0);
}

void *libc_signal(int signal, void (*handler)(int)) __asm__("signal");
int libc_setitimer(int timer, const long *times, long *old_times) __asm__("setitimer");

static void repro_start_timer(long long milliseconds, void (*handler)(int signal)) {
  const long seconds = (long)(milliseconds / 1000),
             microseconds = (long)(milliseconds % 1000 * 1000);
  const long times[] = {seconds, microseconds, seconds, microseconds}; /* a struct itimerval */
  libc_signal(14, handler);                                            /* SIGALRM */
  libc_setitimer(0, times, NULL);
}

static void repro_time_out(int signal) {
  (void)signal;
  if (!repro_has_finished) repro_fail("timeout", "the case did not end in time");
}

int libc_getrusage(int who, long *usage) __asm__("getrusage");

static void repro_check_memory(int signal) {
  long usage[32] = {signal}; /* a struct rusage, whose fifth word is the peak size in KiB */
  libc_getrusage(0, usage);
  if (usage[4] / 1024 > REPRO_MEMORY_MB)
    repro_fail("memory", "the process exceeds REPRO_MEMORY_MB");
}

__attribute__((weak)) int repro_initialize(int *argc, char ***argv) __asm__("LLVMFuzzerInitialize");
