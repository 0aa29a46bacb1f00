/* Properties as tests of a cmocka suite, and cmocka's assertions in a property. */
#include <gnaw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void abort_on_failure(void) { setenv("CMOCKA_TEST_ABORT", "1", 1); }

GNAW_PROPERTY(holds, .cases = 100) { GNAW_CHECK_LT(gnaw_int("x", 0, 9), 10); }
GNAW_PROPERTY(breaks) { GNAW_CHECK_LT(gnaw_int("x", 0, 999), 10); }

GNAW_PROPERTY(asserts, .setup = abort_on_failure) {
  int64_t y = gnaw_int("y", 0, 999);
  assert_in_range(y, 0, 41);
}

static void run_property(void **name) { assert_int_equal(gnaw_run(*name), 0); }
#define property_test(name) {#name, run_property, NULL, NULL, #name}

static void ordinary_test(void **state) { assert_null(*state); }

int main(void) {
  const struct CMUnitTest tests[] = {property_test(holds), property_test(breaks),
                                     property_test(asserts), cmocka_unit_test(ordinary_test)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
