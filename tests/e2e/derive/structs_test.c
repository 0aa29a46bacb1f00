/* Derived functions draw valid values, and find, shrink and name planted bugs. */
#include "build.h"

#define FILES "\"$SOURCE\"/tests/e2e/derive/fixture"
#define PROPERTIES " -I. -Wall -Wextra -Wshadow -Wconversion -Werror " FILES "/props.c "

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("gnaw derive " FILES "/types.h config table tree value packet --output=derived.h "
             "--corrections=" FILES "/corrections.txt && " COMPILE_TEST(
                 "-O0 -std=c99 -o props" SANITIZER_FLAGS PROPERTIES));
}

DEFINE_TEST(drawn_values_satisfy_their_constraints) {
  expect_status(0, "for name in config_is_valid config_reaches_its_limits "
                   "other_structs_equal_themselves; do ./props --property=$name || exit; done");
}

DEFINE_TEST(mismatch_names_a_nested_member) {
  expect_status(1, "./props --property=backoff_differs");
  expect_output("config differs in retry.backoff_ms: 0, expected 65536");
  expect_output("level: \"LEVEL_QUIET\"");
  expect_status(0, "./props --property=backoff_differs | grep '^bug: .*backoff_ms'");
}

DEFINE_TEST(mismatch_names_array_indices) {
  expect_status(1, "./props --property=weight_differs");
  expect_output("config differs in routes[1].weights[1][2]: 0, expected 1");
}

DEFINE_TEST(recursive_value_shrinks_to_the_smallest_tree) {
  expect_minimal_case("props", "tree_differs",
                      "tree { key: 0 has_left: true left { key: 0 has_left: false has_right: true "
                      "right { key: 0 has_left: false has_right: false } } has_right: false }");
  expect_status(1, "./props --property=tree_differs");
  expect_output("tree differs in left.right: NULL, expected not NULL");
}

DEFINE_TEST(tag_selects_the_compared_union_member) {
  expect_status(1, "./props --property=string_differs");
  expect_output("value differs in as.str: \"aa\", expected \"aaa\"");
}

DEFINE_TEST(fuzz_program_finds_and_shrinks_a_planted_bug) {
  build_fuzz_program("fuzz", "-O0" PROPERTIES);
  expect_status(1, "./fuzz --property=backoff_differs --seed=1 --cases=100000");
  expect_output("config differs in retry.backoff_ms: 0, expected 65536");
}

DEFINE_TEST(output_is_valid_cpp) {
  expect_status(
      0, "$CLANG -fsyntax-only -xc++ -std=c++11 $(pkg-config --cflags gnaw-test)" PROPERTIES);
  expect_status(0, "$CXX $CFLAGS -xc++ -std=c++23 -o cpp" PROPERTIES WITH_GNAW_TEST);
  expect_status(1, "./cpp --property=string_differs");
  expect_output("value differs in as.str");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(drawn_values_satisfy_their_constraints),
      TEST(mismatch_names_a_nested_member),
      TEST(mismatch_names_array_indices),
      TEST(recursive_value_shrinks_to_the_smallest_tree),
      TEST(tag_selects_the_compared_union_member),
      TEST(fuzz_program_finds_and_shrinks_a_planted_bug),
      TEST(output_is_valid_cpp),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
