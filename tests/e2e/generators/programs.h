/* Builds the programs of programs/ as a user would. */
#ifndef TESTS_E2E_GENERATORS_PROGRAMS_H
#define TESTS_E2E_GENERATORS_PROGRAMS_H

#include "base/memory.h"
#include "build.h"

#include <string.h>

#define PROGRAMS "\"$SOURCE\"/tests/e2e/generators/programs/"

/* Compiles programs/`source`.c to ./`program`. */
static inline void build_program(const char *program, const char *source, const char *flags) {
  expect_status(0, "$CC $CFLAGS -g " PROGRAMS "%s.c -o %s" WITH_GNAW_TEST "%s", source, program,
                flags);
}

#endif
