/* Commands that build a program with gnaw-threads. */
#ifndef TESTS_E2E_THREADS_BUILD_THREADS_H
#define TESTS_E2E_THREADS_BUILD_THREADS_H

#include "build.h"

#define THREAD_FIXTURE(name) SOURCE_PATH("tests/e2e/threads/fixtures/" name)
#define CLASSIC_BUGS SOURCE_PATH("tests/bench/threads/{classic_bugs,properties}.c")
#define FAULTY_STACK " -DSTACK_BUG" SOURCE_PATH("properties/lock_free_stack/*.c")

/* A command prefix. A symbolizer takes longer than the rest of a short run. */
#define WITHOUT_SOURCE_LINES UNSYMBOLIZED "PATH=/nonexistent "

#define BUILD_WITH_THREADS(compiler, program, arguments)                                           \
  compiler " $CFLAGS -g " arguments " -o " program                                                 \
           " $(pkg-config --cflags --libs gnaw-threads gnaw-test)"

#endif
