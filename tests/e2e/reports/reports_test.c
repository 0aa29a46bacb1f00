/* Samples, unexecuted checks and result files. */
#include "build.h"

static const char properties_source[] =
    "#include <gnaw.h>\n"
    "#include <stdlib.h>\n"
    "static void check_shared(int64_t x) { GNAW_CHECK(x < 10); }\n"
    "static void check_large(int64_t x) { GNAW_CHECK_GT(x, 20); }\n"
    "GNAW_PROPERTY(partial) {\n"
    "  int64_t x = gnaw_int(\"x\", 0, 9);\n"
    "  GNAW_ASSUME(x != 0);\n"
    "  gnaw_label(x < 5 ? \"small\" : \"large\");\n"
    "  GNAW_CHECK(x > 0);\n"
    "  if (x > 10) GNAW_CHECK_EQ(x, 11);\n"
    "  if (x > 20) check_large(x);\n"
    "  if (x > 30) GNAW_CHECK(false);\n"
    "}\n"
    "GNAW_PROPERTY(complete) { check_shared(gnaw_int(\"x\", 0, 9)); }\n";

static const char failures_source[] =
    "#include <gnaw.h>\n"
    "#include <stdlib.h>\n"
    "GNAW_PROPERTY(markup) {\n"
    "  if (*gnaw_string(\"text\", 1, 1, \"'\"))\n"
    "    GNAW_FAIL(\"</script></pre><img src=x> {0} [a](1) \\xff\");\n"
    "}\n"
    "GNAW_PROPERTY(crashes) { if (gnaw_bool(\"crash\")) abort(); }\n"
    "GNAW_PROPERTY(discards) { GNAW_ASSUME(gnaw_int(\"x\", 0, 9) < 0); }\n"
    "GNAW_PROPERTY(no_witness, .expect_witness = true) { GNAW_WITNESS(false); }\n";

static int build_programs(void **state) {
  if (enter_temporary_directory(state)) return -1;
  write_text("props.c", properties_source);
  write_text("fail ures.c", failures_source);
  return run(COMPILE_TEST("props.c") "-o passing") ||
         run(COMPILE_TEST("'fail ures.c'") "-o failing");
}

DEFINE_TEST(sample_prints_the_requested_number_of_valid_cases) {
  expect_status(0, "./passing --property=partial --sample=50 | tee first");
  assert_int_equal(count_output("# gnaw case v1 partial\n"), 50);
  expect_no_output("x: 0");
  expect_status(0, "test $(grep ^x: first | sort -u | wc -l) -gt 4 && test ! -e corpus");
  expect_status(0, "./passing --property=partial --sample=50 | cmp - first");
  expect_status(2, "./passing --sample=0");
}

DEFINE_TEST(sample_continues_after_a_crash) {
  expect_status(0, "./failing --property=crashes --sample=12");
  assert_int_equal(count_output("# gnaw case v1"), 12);
  expect_output("crash: true\n# this case fails");
  expect_no_output("crash: false\n# this case fails");
}

DEFINE_TEST(sample_is_inconclusive_if_every_case_is_discarded) {
  expect_status(3, "./failing --property=discards --sample=1");
  expect_output("discarded 100000 consecutive cases");
}

DEFINE_TEST(a_passing_run_names_unexecuted_checks) {
  expect_status(0, "./passing --cases=200 --jobs=2 --json=checks.json");
  expect_output("  check that never executed at props.c:10: x == 11\n");
  expect_output("note: check that never executed at props.c:4: x > 20\n");
  assert_int_equal(count_output("never executed"), 2);
  expect_status(0, "jq -c '[.properties[], . | [.unexecuted_checks[].where]]' checks.json");
  expect_output("[[\"props.c:10\"],[],[\"props.c:4\"]]");
}

DEFINE_TEST(checks_of_unselected_properties_are_not_named) {
  expect_status(0, "./passing --cases=200 --property=complete");
  expect_no_output("never executed");
}

DEFINE_TEST(a_short_fuzzing_run_says_that_coverage_was_rising) {
  /* Every 10th execution, up to the 160th, covers a new edge whatever the input. */
  write_text("rising.c",
             "#include <gnaw.h>\n#define ONE if (count / 10 == __COUNTER__) sink++;\n"
             "#define FOUR ONE ONE ONE ONE\nstatic volatile int count, sink;\n"
             "GNAW_PROPERTY(rising) { gnaw_bytes(\"x\", 0, 9); count++; FOUR FOUR FOUR FOUR }\n");
  build_fuzz_program("rising", "rising.c");
  expect_status(0, "./rising --seed=1 --cases=100");
  expect_output("coverage was still rising");
  expect_status(0, "./rising --seed=1 --cases=2000");
  expect_no_output("coverage was still rising");
  expect_status(0, "./rising --sample=3");
  assert_int_equal(count_output("# gnaw case v1 rising"), 3);
}

DEFINE_TEST(sarif_locates_each_failure) {
  expect_status(1, "GITHUB_WORKSPACE=$PWD ./failing --cases=20 --sarif=out.sarif");
  expect_status(0, "jq -r '.runs[0].results[] | .message.text, (.locations[0].physicalLocation | "
                   "\"\\(.artifactLocation.uri)@\\(.region.startLine)\")' out.sarif");
  expect_output("\nfail%20ures.c@5\n");
  expect_output("<img src=x> {{0}} \\[a\\](1)");
  expect_output("no_witness: found no witness\nfail%20ures.c@9\n");
  expect_status(
      0, "./passing --cases=20 --sarif=out.sarif && jq -e '.runs[0].results == []' out.sarif");
}

DEFINE_TEST(the_step_summary_is_appended_and_escaped) {
  expect_status(
      1,
      "export GITHUB_STEP_SUMMARY=summary.md; ./passing --cases=20; ./failing --property=markup");
  expect_status(0, "cat summary.md");
  expect_output("PASS complete");
  expect_output("&#60;img src=x&#62;");
  assert_int_equal(count_output("</pre>"), 2);
}

DEFINE_TEST(a_page_replaces_only_an_earlier_page) {
  expect_status(0, "./passing --cases=1 --html=page.html && ./passing --cases=1 --html=page.html");
  expect_status(2, "./passing --html=props.c");
}

DEFINE_TEST(source_lines_are_read_as_people_save_them) {
  expect_status(1, "sed -i.bak '1s/^/\\xef\\xbb\\xbf/; s/$/\\r/' 'fail ures.c' && "
                   "./failing --property=markup --json=out.json");
  expect_status(0,
                "mv 'fail ures.c'{.bak,} && jq -c '.properties[0].failures[0].source[0]' out.json");
  expect_output("{\"line\":1,\"text\":\"#include <gnaw.h>\"}");
}

DEFINE_TEST(two_different_properties_cannot_be_selected) {
  expect_status(2, "./passing --property=partial --property=complete");
  expect_output("both 'partial' and 'complete'");
}

DEFINE_TEST(an_unsaved_case_has_a_replay_command) {
  expect_status(1, "touch corpus; ./failing --property=markup > log");
  expect_status(1, "rm corpus; sed -n 's/^replay: //p' log | sh");
  expect_output("FAIL markup");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(sample_prints_the_requested_number_of_valid_cases),
      TEST(sample_continues_after_a_crash),
      TEST(sample_is_inconclusive_if_every_case_is_discarded),
      TEST(a_passing_run_names_unexecuted_checks),
      TEST(checks_of_unselected_properties_are_not_named),
      TEST(a_short_fuzzing_run_says_that_coverage_was_rising),
      TEST(sarif_locates_each_failure),
      TEST(the_step_summary_is_appended_and_escaped),
      TEST(a_page_replaces_only_an_earlier_page),
      TEST(source_lines_are_read_as_people_save_them),
      TEST(two_different_properties_cannot_be_selected),
      TEST(an_unsaved_case_has_a_replay_command),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
