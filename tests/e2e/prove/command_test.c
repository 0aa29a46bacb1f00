/* The options, reports and exit codes of `gnaw prove`, its manual, and --from. */
#include "build.h"

#define HARNESS SOURCE_PATH("tests/e2e/prove/programs/parser_harness.c")

static int write_properties(void **state) {
  const int status = enter_temporary_directory(state);
  write_text("props.c", "#include <gnaw.h>\n"
                        "GNAW_PROPERTY(sum) {\n"
                        "  uint32_t x = gnaw_uint32(\"x\", 0, UINT32_MAX);\n"
                        "  GNAW_ASSUME(x < 100000);\n"
                        "  GNAW_CHECK_GT(x + 1, x); if (x > 100000) GNAW_CHECK(x == 0);\n"
                        "}\n"
                        "GNAW_PROPERTY(many_paths) { GNAW_REPEAT(\"steps\", 0, 40) "
                        "GNAW_CHOICE(\"c\", \"a\", \"b\"); }\n"
                        "GNAW_PROPERTY(bad_bounds) { gnaw_int(\"y\", gnaw_int(\"x\", 0, 5), 4); }\n"
                        "GNAW_PROPERTY(skipped, .skip = \"not ready\") {}\n");
  return status;
}

DEFINE_TEST(the_manual_examples_print_their_output) {
  expect_status(0, "mkdir manual && cd manual && " UNSYMBOLIZED
                   "python3 \"$SOURCE/tests/docs/run_examples.py\" \"$SOURCE/docs/prove.md\"");
  assert_int_equal(count_output("ran: gnaw prove"), 2);
}

DEFINE_TEST(result_files_carry_the_verdict) {
  expect_status(0, "gnaw prove --property=sum --json=r.json --junit=r.xml --html=r.html props.c");
  expect_output("assuming x < 100000 at props.c:4");
  expect_output("no input reaches the check at props.c:5: x == 0");
  assert_int_equal(count_output("no input reaches"), 1);
  expect_status(0, "jq -c '.properties[0].proof' r.json");
  expect_output("{\"verdict\":\"PROVED\",\"paths\":1,\"bounds\":[\"x: 0 to 4294967295\"]");
  expect_status(0, "grep -q PROVED r.xml && grep -q PROVED r.html");
}

DEFINE_TEST(an_exhausted_budget_gives_the_same_path_count_each_time) {
  expect_status(0, "for name in a b; do gnaw prove --property=many_paths --time=0.05 "
                   "--no-native-search props.c | sed 's/, [0-9.]* s$//' > $name; done; "
                   "cmp a b && cat a");
  expect_output("UNDECIDED many_paths: props.c:7: the budget of --time is exhausted");
  expect_status(3, "gnaw prove --property=many_paths --max-paths=5 --no-native-search props.c");
  expect_output("5 paths executed");
}

DEFINE_TEST(a_usage_error_of_a_draw_is_reported) {
  expect_status(2, "gnaw prove --property=bad_bounds props.c");
  expect_output("min 5 is greater than max 4");
}

DEFINE_TEST(a_skipped_property_is_inconclusive) {
  expect_status(3, "gnaw prove --property=skipped props.c");
  expect_output("SKIP skipped: not ready");
}

DEFINE_TEST(bad_arguments_are_usage_errors) {
  write_text("broken.c", "int broken(\n");
  const char *const cases[][2] = {{"--property=nothing props.c", "there are: sum, many_paths"},
                                  {"--time=soon props.c", "--time needs seconds"},
                                  {"missing.c", "cannot read missing.c"},
                                  {"props.c library.a", "go after --"},
                                  {"broken.c", "broken.c does not compile"},
                                  {"--json=props.c props.c", "props.c"},
                                  {"--from=. props.c", "--from needs --property"}};
  for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
    expect_status(2, "gnaw prove %s", cases[i][0]);
    expect_output(cases[i][1]);
  }
}

DEFINE_TEST(concolic_execution_passes_a_checksum_and_native_calls) {
  expect_status(0, "mkdir seeds && printf '1%%031d' 0 > seeds/zeros && "
                   "gnaw prove --from=seeds" HARNESS);
  expect_output("DONE LLVMFuzzerTestOneInput: added");
  expect_no_output("deep");
  expect_status(0, "grep -l DEEP seeds/*");
  expect_status(1, "rm seeds/[0-9a-f]* && " UNSYMBOLIZED "gnaw prove --from=seeds" HARNESS
                   "-- -DWITH_BUG");
  expect_output("heap-buffer-overflow");
}

DEFINE_TEST(concolic_execution_starts_from_a_case) {
  write_text("guard.c", "#include <gnaw.h>\n"
                        "GNAW_PROPERTY(guard) {\n"
                        "  if (GNAW_CHOICE(\"mode\", \"off\", \"on\") == 0) return;\n"
                        "  if (gnaw_uint(\"x\", 0, UINT64_MAX) * 3 == 369) gnaw_label(\"found\");\n"
                        "}\n");
  expect_status(0,
                "mkdir cases && printf '# gnaw case v1 guard\\nmode: on\\nx: 1\\n' > cases/a.case "
                "&& gnaw prove --from=cases guard.c");
  expect_output("added 2 inputs");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_manual_examples_print_their_output),
      TEST(result_files_carry_the_verdict),
      TEST(an_exhausted_budget_gives_the_same_path_count_each_time),
      TEST(a_usage_error_of_a_draw_is_reported),
      TEST(a_skipped_property_is_inconclusive),
      TEST(bad_arguments_are_usage_errors),
      TEST(concolic_execution_passes_a_checksum_and_native_calls),
      TEST(concolic_execution_starts_from_a_case),
  };
  return cmocka_run_group_tests(tests, write_properties, leave_temporary_directory);
}
