#include "programs.h"

#define FLAGS_CASE "flags: [ { flag: \"WRITE\" }, { flag: \"DIRECT\" } ]"
#define LOOKAROUND_CASE "line: \"E=;\""

static int build_minima(void **state) {
  int status = enter_temporary_directory(state);
  build_program("minima", "minima", "");
  return status;
}

DEFINE_TEST(generators_meet_their_postconditions) {
  build_program("postconditions", "postconditions", "");
  expect_status(0, "TZ=Asia/Tokyo ./postconditions");
}

DEFINE_TEST(edge_cases_are_generated) {
  build_program("edge_cases", "edge_cases", "");
  expect_status(0, "./edge_cases");
}

DEFINE_TEST(failures_shrink_to_the_simplest_case) {
  static const char *const minima[][2] = {
      {"narrow_float", "x: 0.75"},
      {"address", "address: \"aa@a.org\""},
      {"ill_formed", "text: \"\\200\""},
      {"prefix", "guess { edit: \"cut\" drop: 1 }"},
      {"named", "access: \"write\" whence: \"SEEK_END\" table: \"orders\" limit: [ { row: 4 } ]"},
      {"flags", FLAGS_CASE},
      {"lookaround", LOOKAROUND_CASE},
      {"subset", "members: [ { index: 0 }, { index: 20 } ]"},
      {"permutation", "order: [ { index: 0 }, { index: 3 }, { index: 1 }, { index: 2 } ]"},
      {"split_line_end", "cuts: [ { size: 6 } ]"},
      {"flush_in_a_line_end", "writes: [ { size: 6 flush: true } ]"},
      {"skipped_hour", "zone: \"Europe/Amsterdam\" start: \"2025-03-30T02:00:00\""},
      {"year_2038", "at: \"2038-01-19T03:14:08Z\""},
      {"old_date", "born: \"1969-12-31\""},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(minima); i++) {
    expect_minimal_case("minima", minima[i][0], minima[i][1]);
    expect_status(1, "./minima found/*/*.case");
  }
}

DEFINE_TEST(checks_print_what_differs) {
  static const char *const reports[][2] = {
      {"too_far", "they differ by 0.5"},
      {"not_close", "right: inf"},
      {"other_bytes", "they first differ at offset 11"},
      {"other_bytes", "right: ... 33 34 35 36 37 38 39 61 [58] 63 (13 bytes)"},
      {"fewer_bytes", "right: 61 [end] (1 byte)"},
      {"ill_formed", "it is ill-formed at offset 0"},
      {"other_sign", "right: 18446744073709551615"},
      {"other_string", "right: NULL"},
      {"unordered", "left:  nan"},
      {"prefix", "# gives \"secre\""},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(reports); i++) {
    expect_status(1, "./minima --property=%s", reports[i][0]);
    expect_output(reports[i][1]);
  }
}

DEFINE_TEST(values_that_do_not_fit_are_stale) {
  static const char *const cases[][2] = {
      {"address\naddress: \"a@a.org\"", "a string that matches /[a-z]{2,9}@"},
      {"ill_formed\ntext: \"fine\"", "is not UTF-8"},
      {"all_permutations\norder: [{index: 1}, {index: 1}, {}, {}]", "one not yet used"},
      {"old_date\nborn: \"1999-02-29\"", "a date from \"1900-01-01\" to \"2000-01-01\""},
      {"flags\nflags: [{flag: \"SYNC\"}, {flag: \"READ\"}]", "in the order of the source"},
      {"year_2038\nat: 5", "an instant from \"1950-01-01T00:00:00Z\""},
      {"skipped_hour\nzone: \"Asia/Tokyo\"", "one of \"Asia/Kolkata\", \"Europe/Amsterdam\""},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(cases); i++) {
    expect_status(2, "echo '# gnaw case v1 %s' > bad.case; ./minima bad.case", cases[i][0]);
    expect_output(cases[i][1]);
  }
}

DEFINE_TEST(exhaustive_search_takes_each_value_once) {
  static const char *const counts[][2] = {
      {"all_permutations", " 24 "},       {"all_subsets", " 32 "},
      {"all_chunkings", " 16 "},          {"all_flag_sets", " 16 "},
      {"all_computed_matches", " 3000 "}, {"all_matches", " 18 "}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(counts); i++) {
    expect_status(0, "./minima --exhaustive --cases=5000 --property=%s", counts[i][0]);
    expect_output(": complete");
    expect_output(counts[i][1]);
  }
}

DEFINE_TEST(version_1_files_keep_their_meaning) {
  build_program("golden", "golden", WRAP_ALLOCATIONS);
  /* The list of zones is pinned too, since it differs between releases of tzdata. */
  expect_status(0, "set -e; cp -r \"$SOURCE\"/tests/golden/generators files; cd files;"
                   "ln -s /usr/share/zoneinfo/{UTC,Asia,Europe,Australia} .; export TZDIR=.;"
                   "show() { ../golden \"$@\" | sed 's/ in \\(allocate\\|use_odd\\) .*//'; };"
                   "for bytes in */*.bin; do"
                   "  show --property=${bytes%%/*} --show=$bytes | diff - ${bytes%%.bin}.case;"
                   "  show --show=${bytes%%.bin}.case | diff - ${bytes%%.bin}.case;"
                   "done");
}

DEFINE_TEST(the_fuzz_program_shrinks_flags_and_patterns) {
  if (build_is_sanitized()) skip();
  build_fuzz_program("fuzz", PROGRAMS "minima.c");
  expect_minimal_case("fuzz", "flags", FLAGS_CASE);
  expect_minimal_case("fuzz", "lookaround", LOOKAROUND_CASE);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(generators_meet_their_postconditions),
      cmocka_unit_test(edge_cases_are_generated),
      cmocka_unit_test(failures_shrink_to_the_simplest_case),
      cmocka_unit_test(checks_print_what_differs),
      cmocka_unit_test(values_that_do_not_fit_are_stale),
      cmocka_unit_test(exhaustive_search_takes_each_value_once),
      cmocka_unit_test(version_1_files_keep_their_meaning),
      cmocka_unit_test(the_fuzz_program_shrinks_flags_and_patterns),
  };
  return cmocka_run_group_tests(tests, build_minima, leave_temporary_directory);
}
