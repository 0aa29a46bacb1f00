/* gnaw coverage. */
#include "smoke.h"

static int write_project(void **state) {
  if (enter_temporary_directory(state)) return -1;
  write_text("sign.c", "#include <gnaw.h>\n"
                       "#include <stdlib.h>\n"
                       "static void negative(void) {}\n"
                       "static void positive(void) {}\n"
                       "static void fatal(void) { abort(); }\n"
                       "GNAW_PROPERTY(sign) {\n"
                       "  int64_t x = gnaw_int(\"x\", -9, 9);\n"
                       "  if (x < 0) negative();\n"
                       "  if (x > 0) positive();\n"
                       "  if (x == 9) fatal();\n"
                       "}\n");
  return run("mkdir -p corpus/sign .gnaw/sign && "
             "printf '# gnaw case v1 sign\\nx: -1\\n' > corpus/sign/negative.case");
}

/* Checks the execution count of each function of sign.c in the HTML report. */
static void expect_counts(const char *counts) {
  expect_status(0, "sed 's/<tr>/\\n/g; s/<[^>]*>/ /g' $(find out -name sign.c.html) | "
                   "awk '$3 == \"static\" { printf \"%%s=%%s \", $5, $2 }'");
  expect_output(counts);
}

DEFINE_TEST(sources_are_built_and_both_corpora_replayed) {
  expect_status(0, "gnaw coverage --out=out sign.c");
  expect_output("out/index.html");
  expect_counts("negative(void)=1 positive(void)=0 fatal(void)=0");

  expect_status(0, "printf '\\1' > .gnaw/sign/one && printf '\\11' > .gnaw/sign/nine && "
                   "gnaw coverage --out=out sign.c");
  expect_output("nine fails");
  expect_counts("negative(void)=1 positive(void)=2 fatal(void)=1");
}

DEFINE_TEST(instrumented_program_is_not_rebuilt) {
  expect_status(
      0, "$CLANG -fprofile-instr-generate -fcoverage-mapping sign.c -o covered" WITH_GNAW_TEST
         "&& mkdir none && "
         "gnaw coverage --out=out --work=none covered");
  expect_counts("negative(void)=1 positive(void)=0 fatal(void)=0");
}

/* Line 3 is negative, line 4 positive and line 5 fatal. */
DEFINE_TEST(both_compilers_give_lcov_and_uncovered_lines) {
  static const char *const compilers[] = {"CLANG=$CLANG", "CLANG= CC=gcc"};
  for (size_t i = 0; i < 2; i++) {
    expect_status(0, "%s gnaw coverage --out=lines%zu --work=none sign.c", compilers[i], i);
    expect_output("sign.c; not covered: 4-5\n");
    expect_status(0, "cat lines%zu/uncovered.txt lines%zu/lcov.info", i, i);
    expect_output("sign.c:4: static void positive(void) {}\nsign.c:5: static void fatal");
    expect_output("DA:3,1\nDA:4,0\nDA:5,0\n");
    expect_no_output("gnaw_macros.h");
  }
  expect_status(1, "find . -name '*.gc[dn][ao]' | grep .");
}

DEFINE_TEST(cmake_target_covers_a_library_with_generated_cases) {
  write_text("CMakeLists.txt",
             "cmake_minimum_required(VERSION 3.29...4.4)\nproject(user C)\n"
             "find_package(gnaw REQUIRED)\nset(GNAW_HAS_LIBFUZZER OFF)\n"
             "add_library(queue STATIC $ENV{SOURCE}/properties/queue/queue.c unused.c)\n"
             "gnaw_add_properties(props LIBRARIES queue\n"
             "  SOURCES $ENV{SOURCE}/properties/queue/queue_props.c)\n");
  write_text("unused.c", "int get_zero(void) { return 0; }\n");
  expect_status(0, "cmake -B build -DCMAKE_PREFIX_PATH=\"$PREFIX\" -DGNAW_COVERAGE_SAMPLES=50 && "
                   "cmake --build build --target props_coverage && "
                   "grep SF: build/props_coverage_report/lcov.info");
  expect_output("queue_keeps_order: 50 inputs");
  expect_output("/queue/queue.c\n");
  expect_output("/unused.c\n");
  expect_output("100%");
}

DEFINE_TEST(raw_harness_has_a_flat_corpus) {
  expect_status(0, "mkdir flat && echo one > flat/a && "
                   "gnaw coverage --out=plain --corpus=flat" INTEGRATION_FILE("raw_harness.c"));
  expect_output("LLVMFuzzerTestOneInput: 1 inputs");
  expect_status(0, "find plain -name raw_harness.c.html | grep .");
}

DEFINE_TEST(user_file_is_not_overwritten) {
  expect_status(2, "mkdir site && echo mine > site/index.html && gnaw coverage --out=site covered");
  expect_output("site/index.html exists, and is not as gnaw wrote it");
  expect_status(0, "ls -A site && cat site/index.html");
  assert_string_equal(output(), "index.html\nmine\n");
}

DEFINE_TEST(compiler_flags_follow_the_separator) {
  expect_status(0, "echo mine > kept && gnaw coverage --out=out sign.c -o kept -- --std=c11 && "
                   "grep -x mine kept");
}

DEFINE_TEST(unknown_flag_does_not_reach_the_compiler) {
  const char *flags[] = {"--output=kept", "--corpos=corpus", "--out site", "-out=site"};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    expect_status(2, "gnaw coverage sign.c %s", flags[i]);
    expect_output("gnaw coverage: unknown flag");
  }
}

DEFINE_TEST(usage_errors_are_named) {
  expect_status(2, "gnaw coverage /bin/true");
  expect_output("was not built with -fprofile-instr-generate");
  expect_status(2, "gnaw coverage --corpus=none --work=none covered");
  expect_output("no inputs");
  expect_status(2, "gnaw coverage --property=sing covered");
  expect_output("no property is named 'sing'");
  expect_status(2, "gnaw coverage missing.c");
  expect_output("the build failed");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sources_are_built_and_both_corpora_replayed),
      cmocka_unit_test(instrumented_program_is_not_rebuilt),
      cmocka_unit_test(both_compilers_give_lcov_and_uncovered_lines),
      cmocka_unit_test(cmake_target_covers_a_library_with_generated_cases),
      cmocka_unit_test(raw_harness_has_a_flat_corpus),
      cmocka_unit_test(user_file_is_not_overwritten),
      cmocka_unit_test(compiler_flags_follow_the_separator),
      cmocka_unit_test(unknown_flag_does_not_reach_the_compiler),
      cmocka_unit_test(usage_errors_are_named),
  };
  return cmocka_run_group_tests(tests, write_project, leave_temporary_directory);
}
