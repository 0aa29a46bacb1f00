/* The properties of real libraries hold under the fuzzer, and reach more code as it runs. */
#include "build.h"

#include <stdlib.h>
#include <string.h>

static long count_edges(const char *property, int run_count) {
  expect_status(0,
                "./fuzz --property=%s -seed=1 -runs=%d -print_funcs=0 2>&1 | grep DONE; "
                "exit ${PIPESTATUS[0]}",
                property, run_count);
  expect_output("cov: ");
  return strtol(strstr(output(), "cov: ") + strlen("cov: "), NULL, 10);
}

static void build_library(const char *library) {
  build_fuzz_program("fuzz", "-O0" SOURCE_PATH("properties/%s/*.c") "-lm", library);
}

static void expect_growth(const char *property) {
  const long initial_edge_count = count_edges(property, 3);
  assert_in_range(count_edges(property, 2000), initial_edge_count + 20, 100000);
}

DEFINE_TEST(uthash_coverage_grows) {
  build_library("uthash");
  expect_growth("uthash_matches_model");
}

DEFINE_TEST(jsmn_coverage_grows) {
  build_library("jsmn");
  expect_growth("jsmn_finds_written_tokens");
  expect_growth("jsmn_resumes_on_any_bytes");
}

DEFINE_TEST(stb_image_coverage_grows) {
  build_library("stb_image");
  expect_growth("stb_image_round_trips");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(uthash_coverage_grows),
      cmocka_unit_test(jsmn_coverage_grows),
      cmocka_unit_test(stb_image_coverage_grows),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
