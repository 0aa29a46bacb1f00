/* cmocka, with what it needs first, and the fixture. */
#ifndef TESTS_SHRINK_SUITE_H
#define TESTS_SHRINK_SUITE_H

#include "fixture.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#endif
