/* gnaw bundle. */
#include "smoke.h"

#define BUNDLE "gnaw bundle --out=out "

static int build_program(void **state) {
  return enter_temporary_directory(state) ||
         run(COMPILE_FUZZ("-o one" INTEGRATION_FILE("bundled.c")));
}

static int remove_bundle(void **) { return run("rm -rf out corpus && mkdir corpus"); }

static void expect_file_text(const char *path, const char *expected_text) {
  expect_status(0, "cat %s", path);
  assert_string_equal(output(), expected_text);
}

DEFINE_TEST(raw_harness_is_named_after_its_program) {
  build_fuzz_program("old.parser_fuzz", INTEGRATION_FILE("raw_harness.c"));
  expect_status(0,
                "touch corpus/{seed,.gitkeep} && strip old.parser_fuzz && " BUNDLE
                "old.parser_fuzz > /dev/null && unzip -Z1 out/old_parser_fuzzer_seed_corpus.zip");
  assert_string_equal(output(), "seed\n");
}

DEFINE_TEST(build_check_names_the_failing_property) {
  expect_status(1, UNSYMBOLIZED "FAILING_RUN=4 " BUNDLE "one");
  expect_output("counts_runs fails OSS-Fuzz's build check");
  expect_no_output("holds fails");
  expect_status(0, "test -z \"$(find . -name 'crash-*')\"");
  expect_status(0, "FAILING_RUN=5 " BUNDLE "one");
}

DEFINE_TEST(build_check_uses_the_options) {
  write_text("corpus/holds.options", "[libfuzzer]\ndict = missing.dict\n");
  expect_status(1, BUNDLE "one");
  expect_output("holds fails OSS-Fuzz's build check");
}

DEFINE_TEST(dictionary_is_escaped_for_libfuzzer) {
  write_text("corpus/holds.dict", "\xef\xbb\xbf# comment\r\n\r\n  name=\"caf\xc3\xa9\"\t\r\n\"\"\r"
                                  "\"a\"b\\\"\\\\\\x0A\t[]^~\x7f\"");
  expect_status(0, BUNDLE "one");
  expect_file_text("out/holds_fuzzer.dict",
                   "\"caf\\xc3\\xa9\"\n\"a\\x22b\\\"\\\\\\x0A\\x09[]^~\\x7f\"\n");
}

DEFINE_TEST(dictionary_without_tokens_is_omitted) {
  write_text("corpus/holds.dict", "# nothing yet\n");
  expect_status(0, BUNDLE "one && test ! -e out/holds_fuzzer.dict");
}

DEFINE_TEST(options_are_normalized_for_configparser) {
  write_text("corpus/holds.options",
             "\xef\xbb\xbf[LibFuzzer]\r\n; comment\r\n  Max_Len: 99 # bytes\r\n"
             "\r\n[asan]\r\ndetect_leaks=0");
  expect_status(0, BUNDLE "one");
  expect_file_text("out/holds_fuzzer.options",
                   "[libfuzzer]\nmax_len = 99\n[asan]\ndetect_leaks = 0\n");
}

DEFINE_TEST(invalid_line_is_named) {
  static const struct {
    const char *flag, *printf_format, *expected_error;
  } inputs[] = {
      {"dict", "\"a\"\\nword", "input:2: expected \"TOKEN\""},
      {"dict", "\"a\" # comment", "input:1: expected \"TOKEN\""},
      {"dict", "\"a\\\\n\"", "input:1: invalid escape \\n"},
      {"dict", "\"a\\\\\"", "input:1: invalid escape"},
      {"dict", "\\xff\\xfe\"\\0a\\0\"\\0", "not UTF-16"},
      {"options", "max_len = 9", "input:1: expected a section"},
      {"options", "[libfuzzer]\\n-max_len=9", "input:2: expected [SECTION] or NAME = VALUE"},
      {"options", "[libfuzzer]\\nruns=1\\nRUNS=2", "input:3: duplicate option runs"},
  };
  for (size_t i = 0; i < sizeof inputs / sizeof *inputs; i++) {
    expect_status(2, "printf '%s' > input && " BUNDLE "--%s=input one", inputs[i].printf_format,
                  inputs[i].flag);
    expect_output(inputs[i].expected_error);
  }
  expect_status(1, "test -e out");
}

DEFINE_TEST(own_files_are_replaced_or_removed) {
  expect_status(0, "echo '\"a\"' | tee corpus/{holds,counts_runs}.dict && " BUNDLE "one");
  expect_status(0, "echo '\"b\"' > corpus/holds.dict && rm corpus/counts_runs.dict && " BUNDLE
                   "one && test ! -e out/counts_runs_fuzzer.dict");
  expect_file_text("out/holds_fuzzer.dict", "\"b\"\n");
}

DEFINE_TEST(user_file_is_not_deleted) {
  expect_status(0, "mkdir out && echo '\"mine\"' > out/holds_fuzzer.dict && " BUNDLE "one");
  expect_file_text("out/holds_fuzzer.dict", "\"mine\"\n");
}

DEFINE_TEST(user_file_is_not_overwritten) {
  expect_status(2, "mkdir out && echo mine > out/holds_fuzzer && " BUNDLE "one");
  expect_output("holds_fuzzer exists, and is not as gnaw wrote it");
  expect_file_text("out/*", "mine\n");
}

DEFINE_TEST(edited_file_is_not_overwritten) {
  expect_status(0, "echo '\"a\"' > corpus/holds.dict && " BUNDLE "one");
  expect_status(2, "echo '\"b\"' >> out/holds_fuzzer.dict && " BUNDLE "one");
  expect_status(0, "rm corpus/holds.dict && " BUNDLE "one");
  expect_file_text("out/holds_fuzzer.dict", "\"a\"\n\"b\"\n");
}

DEFINE_TEST(symbolic_link_is_not_followed) {
  expect_status(2, "mkdir out && ln -s ../elsewhere out/holds_fuzzer && " BUNDLE "one");
  expect_status(1, "test -e elsewhere");
}

DEFINE_TEST(target_of_another_program_is_not_replaced) {
  expect_status(2, "cp one two && " BUNDLE "one && " BUNDLE "two");
  expect_output("one and two both write");
}

DEFINE_TEST(usage_errors_are_named) {
  expect_status(2, "OUT= gnaw bundle /bin/true");
  expect_output("set OUT");
  expect_status(2, BUNDLE "/bin/true");
  expect_output("is not linked with gnaw-fuzz");
  expect_status(2, BUNDLE "--corpus=missing one");
  expect_output("no such directory: missing");
}

#define BUNDLE_TEST(name) cmocka_unit_test_setup(name, remove_bundle)

int main() {
  const struct CMUnitTest tests[] = {
      BUNDLE_TEST(raw_harness_is_named_after_its_program),
      BUNDLE_TEST(build_check_names_the_failing_property),
      BUNDLE_TEST(build_check_uses_the_options),
      BUNDLE_TEST(dictionary_is_escaped_for_libfuzzer),
      BUNDLE_TEST(dictionary_without_tokens_is_omitted),
      BUNDLE_TEST(options_are_normalized_for_configparser),
      BUNDLE_TEST(invalid_line_is_named),
      BUNDLE_TEST(own_files_are_replaced_or_removed),
      BUNDLE_TEST(user_file_is_not_deleted),
      BUNDLE_TEST(user_file_is_not_overwritten),
      BUNDLE_TEST(edited_file_is_not_overwritten),
      BUNDLE_TEST(symbolic_link_is_not_followed),
      BUNDLE_TEST(target_of_another_program_is_not_replaced),
      BUNDLE_TEST(usage_errors_are_named),
  };
  return cmocka_run_group_tests(tests, build_program, leave_temporary_directory);
}
