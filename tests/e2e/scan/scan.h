/* What the suites of `gnaw scan` share. */
#ifndef TESTS_E2E_SCAN_SCAN_H
#define TESTS_E2E_SCAN_SCAN_H

#include "build.h"

#define LIBRARIES "\"$SOURCE\"/tests/e2e/scan/fixture"

#endif
