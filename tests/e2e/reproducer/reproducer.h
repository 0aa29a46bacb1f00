/* Commands that the suites of --reproducer share. */
#ifndef TESTS_E2E_REPRODUCER_H
#define TESTS_E2E_REPRODUCER_H

#include "build.h"

#define PROGRAM_PATH(name) SOURCE_PATH("tests/e2e/reproducer/programs/" name)

/* A reproducer has no path to gnaw, and adds no warning to those of its property. */
#define REPRODUCER_FLAGS " -Wall -Wextra -Werror repro.c -o repro "

#endif
