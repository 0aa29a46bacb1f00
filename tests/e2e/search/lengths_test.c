/* The default budget approaches large declared lengths, and visits every fault point. */
#include "build.h"

#define LENGTHS SOURCE_PATH("tests/e2e/search/programs/lengths.c")

static const char *const properties[] = {
    "bytes", "string", "text", "repeat", "repeat_limited_by_max_draws", "fault_point"};

static void expect_every_property_to_fail(const char *program) {
  for (size_t i = 0; i < sizeof properties / sizeof *properties; i++)
    expect_status(1, "./%s --property=%s --seed=1 --cases=10000 --no-shrink >/dev/null", program,
                  properties[i]);
}

DEFINE_TEST(the_test_program_reaches_declared_maximums) {
  build_test_program("test", LENGTHS);
  expect_every_property_to_fail("test");
}

DEFINE_TEST(the_fuzz_program_reaches_declared_maximums) {
  build_fuzz_program("fuzz", LENGTHS);
  expect_every_property_to_fail("fuzz");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(the_test_program_reaches_declared_maximums),
      TEST(the_fuzz_program_reaches_declared_maximums),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
