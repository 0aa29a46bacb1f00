/* Properties for the tests of bundles. Each passes OSS-Fuzz's build check, unless FAILING_RUN is
 * set in the environment. */
#include <gnaw.h>

#include <stdlib.h>

GNAW_PROPERTY(holds) { gnaw_note("%s", gnaw_string("word", 0, 8, NULL)); }

/* Fails on run number $FAILING_RUN, or else 1000, whatever the input. */
GNAW_PROPERTY(counts_runs) {
  static long run_count;
  const char *failing_run = getenv("FAILING_RUN");
  gnaw_note("%d", gnaw_bool("flag"));
  GNAW_CHECK_NE(++run_count, failing_run ? strtol(failing_run, NULL, 10) : 1000);
}

GNAW_PROPERTY(not_ready, .skip = "not written yet") { GNAW_FAIL("ran"); }

GNAW_PROPERTY(known_to_fail, .expect_failure = true) { GNAW_CHECK(gnaw_bool("flag")); }
