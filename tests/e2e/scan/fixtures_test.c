/* Six libraries in different styles give every planted bug, and nothing else. */
#include "scan.h"

/* Prints the findings of a report as lines of known-bugs.txt. */
#define FINDINGS "jq -r '.findings[] | \"\\(.function): \\(.rule)\"'"

static void expect_planted_bugs(const char *compiler, const char *name, const char *flags) {
  expect_status(1,
                "CC=%s gnaw scan " LIBRARIES "/%s.[hc] --json=%s.json --out=%s --emit=%s_props.c"
                " --timeout=0.3 %s",
                compiler, name, name, name, name, flags);
  expect_status(
      0, "diff <(sed 's/ *#.*//' " LIBRARIES "/%s.txt | sort) <(" FINDINGS " %s.json | sort)", name,
      name);
}

DEFINE_TEST(finds_the_bugs_of_a_library_with_terse_names) {
  expect_planted_bugs("$CC", "sampler", "--cases=1000");
  expect_status(0, "jq -c '.findings[] | [.severity, .confidence, .calls]' sampler.json");
  expect_output("[\"high\",\"high\",[\"last_byte(\\\"\\\", 0)\"]]");
  expect_output("[\"medium\",\"high\",[\"next_power(");
  expect_output("[\"medium\",\"high\",[\"shout(\\\"!\\\") = NULL\"]]");
}

/* The next three tests use the files that the first one wrote. */
DEFINE_TEST(each_kind_of_reproducer_fails_without_gnaw) {
  expect_status(0, "$CC -c " SANITIZER_FLAGS " " LIBRARIES "/sampler.c");
  static const char *const reports[][2] = {{"stack_push", "AddressSanitizer: heap-buffer-overflow"},
                                           {"percent_of", "runtime error: division by zero"},
                                           {"shout", "ERROR: LeakSanitizer"},
                                           {"next_power", "FAILED at timeout"},
                                           {"greet", "the answer is the same again"},
                                           {"format_ratio", "with a decimal comma"}};
  for (size_t i = 0; i < sizeof reports / sizeof *reports; i++) {
    expect_status(0,
                  "$CC -std=c99 " SANITIZER_FLAGS " sampler/%s-*/repro.c sampler.o -lm -o repro &&"
                  "! " UNSYMBOLIZED "./repro",
                  reports[i][0]);
    expect_output(reports[i][1]);
  }
}

DEFINE_TEST(each_regression_test_fails) {
  expect_status(1, "$CC -Wall -Wextra -Werror " SANITIZER_FLAGS " -I" LIBRARIES
                   " sampler/*/regression.c sampler.o " WITH_GNAW_TEST "-lm"
                   " -o regressions || exit 9\n" UNSYMBOLIZED
                   "./regressions --no-shrink --timeout=0.05 --json=regressions.json");
  expect_status(
      0, "jq -e '[.properties[] | select(.status == \"failed\")] | length == 15' regressions.json");
}

DEFINE_TEST(emitted_properties_compile_and_run) {
  expect_status(0, "$CC -Wall -Wextra -Werror " SANITIZER_FLAGS " -I" LIBRARIES
                   " sampler_props.c sampler.o " WITH_GNAW_TEST "-lm"
                   " -o emitted && ./emitted --property=hex_encode_round_trips");
  expect_status(1, "./emitted --property=trim_line_is_idempotent");
  expect_output("\nline: \"  \"\n");
}

DEFINE_TEST(finds_the_bugs_of_a_firmware_library) {
  expect_planted_bugs("$CLANG", "wire", "--cases=3000");
}

DEFINE_TEST(finds_the_bugs_of_an_application_library) {
  expect_planted_bugs("$CLANG", "textkit", "--cases=1000");
  expect_status(0, "jq -r '.findings[].message' textkit.json");
  expect_output("after tk_map_remove, tk_map_");
}

DEFINE_TEST(finds_the_bugs_of_a_header_only_library) {
  expect_planted_bugs("$CC", "Geo", "--cases=1000");
}

DEFINE_TEST(finds_the_bugs_behind_callbacks_streams_and_other_handles) {
  expect_planted_bugs("$CLANG", "events", "--cases=500");
  expect_status(0, "jq -e '.remarks + .skipped == []' events.json");
  expect_status(
      0, "$CC -Wall -Wextra -Werror -fsyntax-only -I" LIBRARIES
         " events_props.c events/{read_frame,journal_next}-*/*.c $(pkg-config --cflags gnaw-test)");
}

DEFINE_TEST(finds_the_bugs_that_relate_several_calls_on_handles) {
  expect_planted_bugs("$CLANG", "store",
                      "--cases=2000 --html=store.html --example=" LIBRARIES "/store_example.c");
  expect_status(
      0, "jq -e '.remarks + .skipped == [] and .lines.reached > 0.9 * .lines.total' store.json");
  expect_status(0, "grep -F 'tree_clone makes a copy that differs' store.html");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(finds_the_bugs_of_a_library_with_terse_names),
      cmocka_unit_test(each_kind_of_reproducer_fails_without_gnaw),
      cmocka_unit_test(each_regression_test_fails),
      cmocka_unit_test(emitted_properties_compile_and_run),
      cmocka_unit_test(finds_the_bugs_of_a_firmware_library),
      cmocka_unit_test(finds_the_bugs_of_an_application_library),
      cmocka_unit_test(finds_the_bugs_of_a_header_only_library),
      cmocka_unit_test(finds_the_bugs_behind_callbacks_streams_and_other_handles),
      cmocka_unit_test(finds_the_bugs_that_relate_several_calls_on_handles),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
