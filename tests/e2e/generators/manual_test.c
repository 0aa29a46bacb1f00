/* The examples of docs/api.md, as they are printed there. */
#include "programs.h"

/* The recipes have a main function, and recipes_test.c covers them. */
static int build_manual_examples(void **state) {
  int status = enter_temporary_directory(state);
  expect_status(0, "sed -n '/^## Recipes/q; /^```c$/,/^```$/{/^```/!p}' \"$SOURCE\"/docs/api.md"
                   "> examples.c");
  build_test_program("examples", "-include " PROGRAMS "manual_support.h examples.c "
                                 "-Wl,--wrap=write" WRAP_ALLOCATIONS);
  return status;
}

DEFINE_TEST(correct_examples_pass) {
  static const char *const names[] = {"parser_survives", "chunks_are_written",
                                      "cache_matches_its_model", "table_survives_no_memory"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(names); i++)
    expect_status(0, "./examples --cases=300 --property=%s", names[i]);
}

DEFINE_TEST(failing_examples_give_the_printed_cases) {
  static const char *const rows[][2] = {
      {"exclusive_needs_create", "flags: [ { flag: \"O_EXCL\" }, { flag: \"O_TRUNC\" } ]"},
      {"id_is_not_negative", "field: \"id=2147483648;\""},
      {"copy_reports_errors", "failing_write: 737"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(rows); i++) {
    expect_minimal_case("examples", rows[i][0], rows[i][1]);
    expect_status(0, "tr -s ' \\n' ' ' < \"$SOURCE\"/docs/api.md | grep -qF '%s'", rows[i][1]);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(correct_examples_pass),
      cmocka_unit_test(failing_examples_give_the_printed_cases),
  };
  return cmocka_run_group_tests(tests, build_manual_examples, leave_temporary_directory);
}
