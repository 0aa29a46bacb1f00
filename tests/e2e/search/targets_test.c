/* Both programs find a planted bug for each capability of the search, within a budget of cases. */
#include "build.h"

#include <stdlib.h>
#include <string.h>

#define TARGETS " -O1" SOURCE_PATH("tests/e2e/search/programs/targets.c")
#define UNSUPERVISED UNSYMBOLIZED "./fuzz -print_funcs=0 "
#define BUDGET "200000"
#define SEARCH " --property=$1 --seed=$2 --dict=tokens.dict --cases=" BUDGET

constexpr int SEED_COUNT = 2;

static int build_programs(void **state) {
  if (enter_temporary_directory(state)) return 1;
  write_text("tokens.dict", "\"xyzzy-42\"\n");
  return run("$CLANG -fsanitize=fuzzer,address -o fuzz" TARGETS WITH_GNAW_FUZZ) ||
         run("gcc -o plain" TARGETS WITH_GNAW_TEST "-lm") ||
         run("gcc -fsanitize=address -fsanitize-coverage=trace-pc,trace-cmp -o "
             "guided" TARGETS WITH_GNAW_TEST "-lm");
}

/* `command` takes the property's name and the seed as $1 and $2. */
static void expect_all_found(const char *prefix, const char *command, int status) {
  expect_status(0, "./plain --list | grep '^%s'", prefix);
  char *names = strdup(output()), *rest;
  for (char *name = strtok_r(names, "\n", &rest); name; name = strtok_r(nullptr, "\n", &rest))
    for (int seed = 1; seed <= SEED_COUNT; seed++) {
      expect_status(status, "rm -rf corpus; set -- %s %d; %s", name, seed, command);
      expect_output("found");
    }
  free(names);
}

DEFINE_TEST(the_fuzz_program_finds_every_bug) {
  expect_all_found("", UNSUPERVISED "--property=$1 -seed=$2 -dict=tokens.dict -runs=" BUDGET, 77);
}

DEFINE_TEST(the_instrumented_test_program_finds_every_bug) {
  expect_all_found("", "./guided --no-shrink" SEARCH, 1);
}

DEFINE_TEST(the_plain_test_program_finds_the_bugs_that_need_no_coverage) {
  expect_all_found("blind_", "./plain --no-shrink" SEARCH, 1);
}

DEFINE_TEST(the_default_budget_reaches_boundary_doubles_and_letters) {
  expect_status(1, "./plain --no-shrink --seed=1 --property=blind_double_below_a_half");
  expect_status(1, "./plain --no-shrink --seed=1 --property=blind_letter_that_grows_in_upper_case");
}

DEFINE_TEST(the_hinted_bugs_are_not_found_without_their_hints) {
  static const char *const hinted[] = {"blind_maximize", "blind_state", "blind_dictionary"};
  for (size_t i = 0; i < 3; i++)
    expect_status(0, "rm -rf corpus; NO_HINT=1 ./plain --seed=1 --property=%s --cases=" BUDGET,
                  hinted[i]);
}

DEFINE_TEST(the_checksum_is_not_found_with_the_solvers_disabled) {
  expect_status(0, "GNAW_DISABLE_MUTATORS=solve,local_solve,input_to_state " UNSUPERVISED
                   "--property=checksum -seed=1 -runs=" BUDGET);
}

DEFINE_TEST(a_supervised_run_uses_the_dictionary) {
  expect_status(1, "set -- blind_dictionary 1; ./fuzz" SEARCH);
  expect_output("text: \"xyzzy-42\"");
}

DEFINE_TEST(gcc_coverage_finds_four_nested_bytes_within_the_default_budget) {
  expect_status(0, "./plain --property=nested_bytes");
  expect_status(1, "./guided --seed=1 --property=nested_bytes");
  expect_output("in: \"g\\236a\\307\"\n");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(the_fuzz_program_finds_every_bug),
      TEST(the_instrumented_test_program_finds_every_bug),
      TEST(the_plain_test_program_finds_the_bugs_that_need_no_coverage),
      TEST(the_default_budget_reaches_boundary_doubles_and_letters),
      TEST(the_hinted_bugs_are_not_found_without_their_hints),
      TEST(the_checksum_is_not_found_with_the_solvers_disabled),
      TEST(a_supervised_run_uses_the_dictionary),
      TEST(gcc_coverage_finds_four_nested_bytes_within_the_default_budget),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
