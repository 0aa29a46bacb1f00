/* A flag takes effect or is an error, and a run that tested nothing says so. */
#include "build.h"

#define FAILING_CASE "# gnaw case v1 has_two_bugs\nvalue: 50\n"

static int build_programs(void **state) {
  if (enter_temporary_directory(state) || run("mkdir source")) return -1;
  write_text("source/props.c",
             "#include <gnaw.h>\n#include <stdlib.h>\n"
             "GNAW_PROPERTY(has_two_bugs) {\n  int64_t value = gnaw_int(\"value\", 0, 100);\n"
             "  if (value == 3) abort();\n  GNAW_CHECK(value != 50);\n}\n"
             "GNAW_PROPERTY(always_fails) { GNAW_CHECK(gnaw_int(\"value\", 0, 100) < 0); }\n");
  return run("cd source && " COMPILE_TEST("props.c") "-o ../plain") ||
         run(COMPILE_FUZZ("source/props.c") "-o has_two_bugs") ||
         run(FUZZ_PROGRAM("configurable_harness", "-fsanitize=address -fuse-ld=lld -o raw"));
}

DEFINE_TEST(a_known_bug_that_blocks_the_search_is_inconclusive) {
  write_text("known.txt", "has_two_bugs: SIGABRT in gnaw_property_has_two_bugs\n"
                          "always_fails: check in props.c: gnaw_int(\"value\", 0, 100) < 0\n");
  expect_status(3, "./plain --known=known.txt --property=has_two_bugs --exhaustive");
  expect_output("a known crash (SIGABRT) ends the enumeration");
  expect_status(3, "./plain --known=known.txt --property=always_fails");
  expect_output("too many cases stop at a known bug");
}

DEFINE_TEST(a_harness_that_rejects_every_input_is_inconclusive) {
  expect_status(3, "MODE=rejects ./raw --cases=100");
  expect_output("the harness returned -1");
}

DEFINE_TEST(replayed_files_have_results) {
  write_text("input.case", FAILING_CASE);
  expect_status(1, "./plain --json=r.json --junit=r.xml input.case");
  expect_status(0, "jq -er '.properties[0].failures[0].condition' r.json && grep '<testsuite .* "
                   "time=' r.xml && test ! -e corpus");
  expect_output("value != 50");
}

DEFINE_TEST(results_replace_only_results) {
  expect_status(1, "./plain --json=again.json; ./plain --json=again.json");
  expect_status(2, "./plain --junit=source/props.c");
  expect_status(0, "grep GNAW_PROPERTY source/props.c");
}

DEFINE_TEST(an_annotation_is_relative_to_the_workspace) {
  expect_status(1, "GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD ./plain --property=always_fails");
  expect_output("::error file=source/props.c,line=8,");
}

DEFINE_TEST(shrinking_saves_a_case_from_a_directory_with_a_similar_name) {
  expect_status(0, "mkdir -p corpus/has_two_bugs_old");
  write_text("corpus/has_two_bugs_old/input.case", FAILING_CASE);
  expect_status(1, "./plain --shrink=corpus/has_two_bugs_old/input.case");
  expect_output("saved:  corpus/has_two_bugs/check-");
}

DEFINE_TEST(a_flag_without_effect_is_an_error) {
  expect_status(2, "./has_two_bugs --supervise -print_final_stats=1");
  expect_output("-print_final_stats=1 has no effect");
  expect_status(2, "./has_two_bugs --supervise -max_lne=8");
  expect_output("unknown flag '-max_lne=8'");
  expect_status(2, "./has_two_bugs -runs=1 --json=r.json");
  expect_output("--json has no effect");
  write_text("tokens.dict", "\"begin\"\n\"\"\n");
  expect_status(2, "./has_two_bugs --dict=tokens.dict");
  expect_output("tokens.dict:2:");
}

DEFINE_TEST(max_len_does_not_truncate_a_case) {
  expect_status(0, "mkdir -p seeds");
  write_text("seeds/a.case", "# gnaw case v1 has_two_bugs\nvalue: 1\n");
  write_text("seeds/b.case", FAILING_CASE);
  expect_status(77, UNSYMBOLIZED "./has_two_bugs -max_len=16 seeds/b.case");
  expect_status(77, UNSYMBOLIZED "./has_two_bugs -max_len=16 -runs=0 -close_fd_mask=3 seeds");
  expect_output("--shrink=seeds/b.case");
  expect_output("ASSERTION FAILED: FuzzerHash=");
}

DEFINE_TEST(a_supervised_run_honors_the_harness_flags) {
  expect_status(0, "MODE=limits_length ./raw --cases=5000 --seed=1");
  expect_status(1, "export MODE=none; ./raw --supervise --strict --cases=100 > report");
  check(run("export MODE=none; " UNSYMBOLIZED "eval \"$(sed -n 's/^replay: //p' report)\"") ==
            128 + 6,
        "an abort", "");
  expect_status(1,
                "rm -r corpus; MODE=allocates ./raw --supervise -malloc_limit_mb=50 --cases=100");
  expect_output("exceeds the limit of 50 MB");
}

DEFINE_TEST(seeds_survive_a_change_of_directory) {
  expect_status(
      1, "mkdir raw_seeds && printf 'a seed that no search guesses.' > raw_seeds/a && "
         "MODE=changes_directory ./raw --corpus=raw_seeds --seed=1 --cases=200000 --no-shrink");
  expect_status(0, "test -d .gnaw/LLVMFuzzerTestOneInput");
}

DEFINE_TEST(writing_to_the_const_input_fails) {
  expect_status(77, "echo x > input; MODE=writes_input " UNSYMBOLIZED "./raw input");
  expect_output("overwrites its const input");
}

DEFINE_TEST(uninstrumented_code_is_named) {
  write_text("library.c", "int parse(void) { return 1; }\n");
  write_text(
      "user.c",
      "#include <gnaw.h>\nint parse(void);\nGNAW_PROPERTY(parses) { GNAW_CHECK(parse()); }\n");
  expect_status(0, "$CC -fPIC -c library.c && $CC -shared library.o -o libparse.so");
  expect_status(0, COMPILE_FUZZ("user.c library.o") "&& ./a.out --cases=10");
  expect_output("only the properties' own source has coverage instrumentation");
  expect_status(0, COMPILE_FUZZ("user.c ./libparse.so") "&& ./a.out --cases=10");
  expect_output("libparse.so has no coverage instrumentation");
}

DEFINE_TEST(descriptors_do_not_grow_with_the_properties) {
  expect_status(
      0, "(echo '#include <gnaw.h>'; seq -f 'GNAW_PROPERTY(p%%g) {}' 40) > many.c && " COMPILE_FUZZ(
             "many.c") "&& ulimit -n 32 && ./a.out --cases=1");
  check(count_output("PASS") == 40, "40 passes", "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(a_known_bug_that_blocks_the_search_is_inconclusive),
      TEST(a_harness_that_rejects_every_input_is_inconclusive),
      TEST(replayed_files_have_results),
      TEST(results_replace_only_results),
      TEST(an_annotation_is_relative_to_the_workspace),
      TEST(shrinking_saves_a_case_from_a_directory_with_a_similar_name),
      TEST(a_flag_without_effect_is_an_error),
      TEST(max_len_does_not_truncate_a_case),
      TEST(a_supervised_run_honors_the_harness_flags),
      TEST(seeds_survive_a_change_of_directory),
      TEST(writing_to_the_const_input_fails),
      TEST(uninstrumented_code_is_named),
      TEST(descriptors_do_not_grow_with_the_properties)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
