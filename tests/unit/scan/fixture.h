/* Runs scan's inference in process, on C source in a string. */
#ifndef TESTS_UNIT_SCAN_FIXTURE_H
#define TESTS_UNIT_SCAN_FIXTURE_H

#include "tool/scan/infer/library.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* `source` may use <assert.h>, <stdlib.h> and <string.h>. `annotations` may be nullptr. An error of
 * the command fails the test. */
struct scan_library *infer_source(const char *source, const char *annotations);

#endif
