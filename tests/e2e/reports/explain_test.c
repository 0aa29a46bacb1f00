/* --explain, and the checks of C++ files and shared libraries. */
#include "build.h"

#define PROGRAM(name) SOURCE_PATH("tests/e2e/reports/programs/" name)
#define TRACED " -fsanitize-coverage=trace-pc,trace-cmp "
#define EXPLAIN " --seed=1 --cases=500 --explain --json=out.json "

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("cp" PROGRAM("*.c") ". && " COMPILE_FUZZ("-fsanitize=address blocked.c") "-o fuzz") ||
         run(COMPILE_TEST("-O0" TRACED "blocked.c") "-o traced") ||
         run(COMPILE_TEST("statistics.c") "-o plain");
}

static void expect_first_branches(void) {
  expect_status(
      0, "jq -r '.properties[] | .name as $name | .explanation.blocked_branches[0] | "
         "[$name, (.source[] | select(.marked).text | contains(\"/* \\($name) */\")), .hits, "
         ".advice_kind, .draws[]] | join(\" \")' out.json");
  assert_string_equal(output(), "narrow_value true 500 bound size\n"
                                "short_string true 500 bound the length of data\n"
                                "few_steps true 500 bound the number of steps\n"
                                "small_alphabet true 500 alphabet byte 0 of text\n"
                                "checksum true 500 solver bytes 0 to 7 of data\n"
                                "keyword true 500 dictionary\n"
                                "fixed_option true 500 harness\n"
                                "missing_case true 500 bound opcode\n");
}

DEFINE_TEST(the_fuzz_program_diagnoses_each_blocked_branch) {
  expect_status(0, "./fuzz" EXPLAIN);
  expect_output("closest operands: 20 and 64\n");
  expect_output("closest operands: 5 and 7\n");
  expect_no_output("| GNAW_CHECK");
  expect_output("gnaw prove --property=checksum --from=.gnaw/checksum ");
  expect_output("--dict=FILE: \"<!ENTITY\\\"\"\n");
  expect_output("Largest functions that no case called\n  run_uncalled_code at ");
  expect_first_branches();
}

DEFINE_TEST(the_test_program_diagnoses_each_blocked_branch) {
  expect_status(0, "./traced --jobs=2" EXPLAIN);
  expect_output(
      "raise the maximum of size at blocked.c:21, which is 100. The operands are equal at 1000.");
  expect_output("Add \"%\" to the alphabet of text");
  expect_first_branches();
}

DEFINE_TEST(branches_are_ranked_by_the_code_behind_them) {
  expect_status(
      0,
      "./fuzz --property=narrow_value" EXPLAIN "&& jq -c '.properties[0].explanation."
      "blocked_branches | [map(.draws[]), .[0].blocked_edges > 3 * .[1].blocked_edges]' out.json");
  expect_output("[[\"size\",\"unrelated\"],true]");
  expect_no_output("no case called");
}

DEFINE_TEST(the_advised_dictionary_raises_coverage) {
  expect_status(
      0, "./traced --property=keyword" EXPLAIN "&& mv out.json first.json && "
         "jq -r '.properties[0].explanation.blocked_branches[0].tokens[]' first.json > dict");
  expect_status(
      0, "./traced --property=keyword --dict=dict" EXPLAIN "--cases=5000 && jq -se "
         "'map(.properties[0].explanation.covered_edges) | .[1] > .[0] + 3' first.json out.json");
}

DEFINE_TEST(explaining_does_not_change_the_search) {
  expect_status(
      0, "for flag in --explain ''; do rm -rf .gnaw; ./fuzz --property=few_steps --seed=1 "
         "--cases=500 $flag --json=out.json "
         ">/dev/null; jq -c '[.properties[] | .edges, .corpus]' out.json; done | uniq | wc -l");
  assert_string_equal(output(), "1\n");
}

DEFINE_TEST(a_raw_harness_is_explained_through_a_shared_library) {
  write_text("library.c", "#include <stdlib.h>\n#include <string.h>\n"
                          "volatile int sink;\n"
                          "void parse_body(void) { if (sink) sink++; if (sink > 7) sink--; }\n"
                          "void parse(const char *data, size_t size) {\n"
                          "  if (size >= 8 && memcmp(data + 1, \"MAGIC!!\", 7) == 0)\n"
                          "    parse_body();\n"
                          "}\n");
  write_text("harness.c", "#include <stddef.h>\nvoid parse(const void *, size_t);\n"
                          "int LLVMFuzzerTestOneInput(const void *data, size_t size) {\n"
                          "  parse(data, size);\n  return 0;\n}\n");
  expect_status(0,
                "$CLANG -g -O1 -fPIC -shared -fsanitize=fuzzer-no-link library.c -o libparse.so");
  build_fuzz_program("raw", "harness.c ./libparse.so");
  /* With --cases=0, it explains the corpus. */
  expect_status(0, "mkdir corpus && printf .MAGxxxx > corpus/near && printf x > corpus/short && "
                   "./raw --cases=0 --explain --json=out.json");
  expect_output("library.c:6 in parse: blocks ");
  expect_output("hit by 1 case\n");
  expect_output(
      "closest operands: \"MAGxxxx\" and \"MAGIC!!\"\n      influenced by: bytes 1 to 7 of data\n");
  expect_output("--dict=FILE: \"MAGIC!!\"\n");
  expect_status(0, "jq -c '.properties[0].explanation.blocked_branches[0].source | "
                   "map(select(.executed == false).line)' out.json");
  expect_output("7]");
}

DEFINE_TEST(a_plain_program_says_what_it_lacks) {
  expect_status(0, "./plain --property=distributions" EXPLAIN);
  expect_output("has no coverage instrumentation");
  expect_no_output("Blocked branches");
  expect_status(0, "strip traced -o stripped && ./stripped --property=keyword" EXPLAIN);
  expect_output("is stripped");
  expect_status(0, "strip -g traced -o stripped && ./stripped --property=keyword" EXPLAIN);
  expect_output("have no source lines");
  expect_output("1. gnaw_property_keyword+0x");
}

DEFINE_TEST(each_draw_has_its_distribution) {
  expect_status(0, "./plain --property=distributions" EXPLAIN);
  expect_output("statistics.c:11: size != 10\n");
  expect_status(0, "jq -r '.properties[0].explanation.draws | sort_by(.name)[] | [.name, .measure, "
                   ".count, .min, .max, "
                   "(.histogram | map(.fraction) | add * 100 | round)] | join(\" \")' out.json");
  assert_string_equal(output(), "color value 500   100\nitems elements 500 3 3 100\n"
                                "size value 500 11 99 100\ntext length 500 2 2 100\n");
}

DEFINE_TEST(labels_that_no_case_had_are_named) {
  expect_status(0, "./plain --seed=1 --cases=20 --explain");
  expect_output("Never reached\n    label negative\n    label impossible\\t\n    label quoted\n\n");
  expect_output("Labels in other functions that no case had\n  huge\n");
}

DEFINE_TEST(the_slowest_case_comes_first) {
  expect_status(0, "./plain --property=one_slow_case" EXPLAIN "--cases=60 >/dev/null && "
                   "jq -r '.properties[0].explanation.slowest_cases[0].case' out.json");
  expect_output("\nx: 7\n");
}

DEFINE_TEST(a_failure_during_the_explanation_fails_the_run) {
  expect_status(0, "rm -f executions; ./plain --property=fails_late --cases=200");
  expect_status(1, "rm executions; ./plain --property=fails_late --cases=200 --explain");
  expect_output("count <= 200");
  expect_status(0, "rm executions");
}

DEFINE_TEST(an_interrupted_search_is_explained) {
  write_text("interrupts.c", "#include <gnaw.h>\n#include <signal.h>\n#include <unistd.h>\n"
                             "GNAW_PROPERTY(interrupts) {\n"
                             "  static int count;\n"
                             "  if (gnaw_int(\"x\", 0, 9) == 20) count = 0;\n"
                             "  if (++count == 100) kill(getppid(), SIGINT);\n"
                             "}\n");
  build_test_program("interrupts", "-O0" TRACED "interrupts.c");
  expect_status(3, "./interrupts --time=1000 --explain");
  expect_output("interrupted");
  expect_output("The operands are equal at 20.");
}

DEFINE_TEST(the_example_of_the_manual_prints_its_output) {
  expect_status(0,
                "python3" SOURCE_PATH("tests/docs/run_examples.py") SOURCE_PATH("docs/reports.md"));
  expect_output("ran: ./request --explain");
}

DEFINE_TEST(explain_needs_a_supervised_search) {
  expect_status(2, "./plain --explain --sample=1");
  expect_status(2, "./fuzz --property=keyword --explain -runs=1");
  expect_output("--explain has no effect");
}

DEFINE_TEST(unexecuted_checks_of_cpp_and_of_libraries_are_named) {
  write_text("checks.c", "#include <gnaw.h>\n"
                         "void check_in_library(int64_t x) {\n"
                         "  GNAW_CHECK(x < 10);\n"
                         "  if (x > 10) GNAW_CHECK(x == 12);\n"
                         "}\n");
  write_text("props.cc",
             "#include <gnaw.h>\n"
             "extern \"C\" void check_in_library(int64_t x);\n"
             "inline void check_inline(int64_t x) { GNAW_CHECK(x == 13); }\n"
             "template <class T> void check_template(T x) { GNAW_CHECK(x < 14); }\n"
             "GNAW_PROPERTY(mixed) {\n"
             "  int64_t x = gnaw_int(\"x\", 0, 9);\n"
             "  check_in_library(x), check_template(x), gnaw_label(\"any\");\n"
             "  GNAW_CHECK_GE(x, 0);\n"
             "  if (x > 10) check_inline(x), check_template(1.5), GNAW_CHECK(x == 11);\n"
             "}\n");
  expect_status(0, "$CC -fPIC -shared checks.c $(pkg-config --cflags gnaw-test) -o libchecks.so && "
                   "$CXX -std=c++11 -O2 props.cc ./libchecks.so" WITH_GNAW_TEST
                   "&& ./a.out --cases=50");
  expect_output("  check that never executed at props.cc:9: x == 11\n");
  expect_output("note: check that never executed at props.cc:3: x == 13\n");
  expect_output("note: check that never executed at checks.c:4: x == 12\n");
  assert_int_equal(count_output("never executed"), 3);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_fuzz_program_diagnoses_each_blocked_branch),
      TEST(the_test_program_diagnoses_each_blocked_branch),
      TEST(branches_are_ranked_by_the_code_behind_them),
      TEST(the_advised_dictionary_raises_coverage),
      TEST(explaining_does_not_change_the_search),
      TEST(a_raw_harness_is_explained_through_a_shared_library),
      TEST(a_plain_program_says_what_it_lacks),
      TEST(each_draw_has_its_distribution),
      TEST(labels_that_no_case_had_are_named),
      TEST(the_slowest_case_comes_first),
      TEST(a_failure_during_the_explanation_fails_the_run),
      TEST(an_interrupted_search_is_explained),
      TEST(the_example_of_the_manual_prints_its_output),
      TEST(explain_needs_a_supervised_search),
      TEST(unexecuted_checks_of_cpp_and_of_libraries_are_named),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
