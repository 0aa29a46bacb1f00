/* What the integration suites share. */
#ifndef TESTS_INTEGRATION_SMOKE_H
#define TESTS_INTEGRATION_SMOKE_H

#include "build.h"

#define QUEUE_SOURCES " -DQUEUE_BUG" SOURCE_PATH("properties/queue/queue{,_props}.c")
#define COPY_QUEUE_TO "cp" SOURCE_PATH("properties/queue/*.[ch]")
#define INTEGRATION_FILE(name) SOURCE_PATH("tests/integration/" name)

/* A command prefix. Optimizing all of gnaw takes clang several times as long, and tests nothing
 * more of a build. */
#define UNOPTIMIZED "export CCC_OVERRIDE_OPTIONS='#+-O0'; "

/* The programs are builds of the faulty queue. Fuzzes until its failure is saved, and replays it.
 */
static inline void run_smoke_test(const char *fuzz_program, const char *test_program) {
  expect_status(1, "rm -rf corpus .gnaw; " UNSYMBOLIZED "%s --seed=1 --time=60", fuzz_program);
  expect_output("# gnaw case v1 queue_keeps_order");
  expect_status(1, "%s corpus/queue_keeps_order/*.case", test_program);
  expect_output("queue_pop(q) == popped++");
}

#endif
