/* Each property fails in another way, unless the environment variable FIXED is set. */
#include <gnaw.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool has_bug(void) { return !getenv("FIXED"); }

GNAW_PROPERTY(overreads) {
  const volatile uint8_t *data = gnaw_bytes("data", 0, 0).data;
  if (has_bug()) (void)data[0];
  GNAW_CHECK(strlen(gnaw_regex("later", "[a-z]{3}")) == 3);
}

GNAW_PROPERTY(overflows) {
  volatile int number = INT_MAX;
  number = number + has_bug();
}

GNAW_PROPERTY(leaks) {
  void **owner = gnaw_alloc(sizeof *owner);
  *owner = malloc(9);
  if (!has_bug()) GNAW_DEFER(free, *owner);
}

GNAW_PROPERTY(hangs, .timeout_ms = 300) {
  if (has_bug()) pause();
}

GNAW_PROPERTY(exits) {
  if (has_bug()) exit(0);
}

GNAW_PROPERTY(exits_directly) {
  if (has_bug()) _exit(0);
}

GNAW_PROPERTY(fails_in_child) {
  if (fork() == 0) GNAW_CHECK(!has_bug());
  wait(NULL);
}

GNAW_PROPERTY(has_witness, .expect_witness = true) { GNAW_WITNESS(has_bug()); }

GNAW_PROPERTY(needs_earlier_case) {
  static int64_t total;
  total += gnaw_int("x", 0, 9);
  GNAW_CHECK(total < 10 || !has_bug());
}

GNAW_PROPERTY(changes_bounds) {
  size_t count = has_bug() ? 3 : 2;
  GNAW_CHECK_LT(gnaw_index("index", count), 2);
}

GNAW_PROPERTY(crashes_in_child) {
  if (fork() == 0) raise(SIGSEGV);
  wait(NULL);
}

GNAW_PROPERTY(discards) { GNAW_ASSUME(!has_bug()); }

static bool is_never_true(void) { return getenv("NEVER"); }
static void do_nothing(void *unused) { (void)unused; }
#pragma weak gnaw_assert_run_threads_

GNAW_PROPERTY(uses_threads) {
  if (is_never_true()) gnaw_run_threads("schedule", do_nothing, NULL);
}
