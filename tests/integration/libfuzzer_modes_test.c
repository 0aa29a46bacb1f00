/* An unsupervised fuzz program works in each of libFuzzer's modes. */
#include "smoke.h"

#define RUN_HOLDS "./holds_fuzzer -seed=1 "
#define RUN_TWO_CHECKS UNSYMBOLIZED "./two_checks_fuzzer -seed=1 "

static int build_targets(void **state) {
  return enter_temporary_directory(state) ||
         run(COMPILE_FUZZ("-fsanitize=address -o fuzz" INTEGRATION_FILE(
             "targets.c")) "&& "
                           "for name in holds two_checks overflows; do ln fuzz ${name}_fuzzer; "
                           "done");
}

DEFINE_TEST(any_max_len_is_respected) {
  const int lengths[] = {1, 2, 7, 9, 100, 10000};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
    expect_status(0, "rm -rf inputs; mkdir inputs; " RUN_HOLDS "-runs=3000 -max_len=%d inputs",
                  lengths[i]);
    expect_output("Done 3000 runs");
    expect_status(0, "test -z \"$(find inputs -type f -size +%dc)\"", lengths[i]);
    /* Few inputs of one or two bytes add coverage to libFuzzer's initial input. */
    if (lengths[i] > 2) expect_status(0, "ls inputs/*");
  }
}

DEFINE_TEST(value_profile_adds_features) {
  expect_status(0, "count_features() { " RUN_HOLDS
                   "-runs=5000 \"$@\" |& grep -Po 'DONE.* ft: \\K\\d+'; }; "
                   "test $(count_features -use_value_profile=1) -gt $(($(count_features) + 10))");
}

DEFINE_TEST(dictionary_supplies_a_token) {
  write_text("hashed.c", "#include <gnaw.h>\n"
                         "GNAW_PROPERTY(hashed) {\n"
                         "  uint64_t hash = 0;\n"
                         "  for (char *c = gnaw_string(\"word\", 0, 20, NULL); *c; c++)\n"
                         "    hash = (hash ^ (uint8_t)*c) * 0x100000001b3;\n"
                         "  uint64_t secret = 0;\n"
                         "  for (const char *c = \"open sesame\"; *c; c++)\n"
                         "    secret = (secret ^ (uint8_t)*c) * 0x100000001b3;\n"
                         "  GNAW_CHECK(hash != secret);\n"
                         "}\n");
  write_text("words.dict", "# a comment\nword=\"open sesame\"\n");
  build_fuzz_program("a.out", "hashed.c");
  expect_status(77, UNSYMBOLIZED "./a.out -seed=1 -runs=500000 -dict=words.dict");
  expect_output("hash != secret");
}

DEFINE_TEST(child_processes_run_the_selected_property) {
  expect_status(0, "mkdir forked && ./fuzz --property=holds -fork=1 -runs=1000 forked");
  expect_status(0, "ls forked/*");
  expect_status(77, "mkdir fork && cd fork && " UNSYMBOLIZED
                    "../fuzz --property=two_checks -seed=1 -fork=1 -max_total_time=60");
  expect_status(0, "ls fork/crash-*");
  expect_status(0, "./fuzz --property=holds -jobs=2 -workers=2 -runs=500 && cat fuzz-[01].log");
  expect_output("Done 500 runs");
}

DEFINE_TEST(merging_keeps_what_adds_coverage_and_survives_a_failure) {
  expect_status(0, "mkdir all merged && for i in 1 2 3; do printf '\\0\\0\\0\\0\\0\\0\\0\\0\\0'$i "
                   "> all/$i; done && printf '\\3' > all/fails && " RUN_TWO_CHECKS
                   "-merge=1 merged all");
  expect_status(0, "ls merged/* && " RUN_TWO_CHECKS "merged/*");
}

DEFINE_TEST(minimizing_shortens_a_crash) {
  expect_status(0, "head -c 200 /dev/zero | tr '\\0' a > long && " UNSYMBOLIZED
                   "./overflows_fuzzer -seed=1 -minimize_crash=1 -runs=3000 "
                   "-exact_artifact_path=short long && test $(stat -c%%s short) -lt 100");
  expect_status(1, UNSYMBOLIZED "./overflows_fuzzer short");
  expect_output("heap-buffer-overflow");
}

/* Most shorter inputs fail another check. */
DEFINE_TEST(minimizing_keeps_the_same_check) {
  write_text("second.case", "# gnaw case v1 two_checks\nwhich: 2\ntext: \"a long enough text\"\n");
  expect_status(0, RUN_TWO_CHECKS
                "-minimize_crash=1 -runs=3000 -exact_artifact_path=small second.case");
  expect_output("DedupToken2: DEDUP_TOKEN: two_checks-");
  expect_status(0, "./two_checks_fuzzer --show=small");
  expect_output("which: 2\n");
}

DEFINE_TEST(cleansing_leaves_a_failing_input) {
  expect_status(0, "printf '\\3\\0\\0\\0\\0\\0\\0\\0ab' > dirty && " RUN_TWO_CHECKS
                   "-cleanse_crash=1 -exact_artifact_path=clean dirty");
  expect_status(77, "! cmp dirty clean && " RUN_TWO_CHECKS "clean");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(any_max_len_is_respected),
      cmocka_unit_test(value_profile_adds_features),
      cmocka_unit_test(dictionary_supplies_a_token),
      cmocka_unit_test(child_processes_run_the_selected_property),
      cmocka_unit_test(merging_keeps_what_adds_coverage_and_survives_a_failure),
      cmocka_unit_test(minimizing_shortens_a_crash),
      cmocka_unit_test(minimizing_keeps_the_same_check),
      cmocka_unit_test(cleansing_leaves_a_failing_input),
  };
  return cmocka_run_group_tests(tests, build_targets, leave_temporary_directory);
}
