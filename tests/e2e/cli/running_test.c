/* The flags, the exit codes and the reports of both programs. */
#include "build.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) || run(TEST_PROGRAM("basics", "-o plain")) ||
         run(FUZZ_PROGRAM("basics", "-O2 -fsanitize=address -o fuzz"));
}

DEFINE_TEST(a_pass_says_what_it_ran) {
  expect_status(0, "./plain --property=holds");
  expect_output("PASS holds: 0 replayed from corpus/holds, 500 cases run, 0 discarded");
  expect_status(0, "mkdir -p seeds/holds; echo > seeds/holds/a; ./plain --property=holds "
                   "--corpus=seeds --cases=7 --jobs=2");
  expect_output("1 replayed from seeds/holds, 7 cases run");
  expect_status(0, "./fuzz --property=holds --cases=300");
  expect_output("300 cases run, 0 discarded, cov: ");
  expect_status(0,
                "./fuzz --property=cleans_up --cases=300 && test -n \"$(ls .gnaw/cleans_up)\" && "
                "test ! -e corpus");
  expect_status(
      0, "./plain --property=holds --time=0.1 && ./fuzz --property=holds --time=0.1 --jobs=2");
}

DEFINE_TEST(a_failure_says_all_that_is_needed) {
  expect_status(1, "./plain --property=sums");
  expect_output("basics.c:16\n  sum < 150\n  left:  150\n  right: 150\n");
  expect_output("unused: 0  # other sampled values also fail\nitems: [\n  {\n    item: 50\n    # "
                "sum is 50\n  },\n");
  expect_output("shrink steps");
  expect_output("Original case:");
  expect_output("seed:   42\nsaved:  corpus/sums/check-");
  expect_no_output("\033");
  expect_status(1, "./plain --property=sums --cases=0 && test $(ls corpus/sums | wc -l) = 1");
}

DEFINE_TEST(a_log_is_a_reproducer) {
  expect_status(1, "touch corpus; ./plain --property=sums | tee log; exit $PIPESTATUS");
  expect_output("could not be saved");
  expect_status(1, "sed -n '/^# gnaw case/,/^$/p' log > copied.case; ./plain copied.case");
  expect_output("left:  150");
}

DEFINE_TEST(a_terminal_gets_color_and_live_progress) {
  expect_status(0,
                "TERM=xterm NO_COLOR= script -qec './plain --property=holds --time=0.7' /dev/null");
  expect_output("\r\033[K[");
  expect_output("\033[1;32mPASS");
  expect_status(0, "TERM=xterm NO_COLOR=1 script -qec './plain --property=holds' /dev/null");
  expect_no_output("\033");
}

DEFINE_TEST(a_seed_repeats_a_run) {
  static const char log_function[] =
      "log() { rm -f runs.log; ./plain --property=counts_runs --cases=50 "
      "$1 > /dev/null; cat runs.log; }";
  expect_status(0, "%s; test \"$(log)\" = \"$(log --seed=42)\"", log_function);
  expect_status(1, "%s; test \"$(log)\" = \"$(log --seed=random)\"", log_function);
}

static void expect_usage_error(const char *command, const char *cause) {
  expect_status(2, "%s", command);
  expect_output(cause);
}

DEFINE_TEST(a_usage_error_names_its_cause) {
  expect_usage_error("./plain --sed=1", "unknown flag '--sed=1'");
  expect_usage_error("./plain --cases=-1", "--cases=N");
  expect_usage_error("./fuzz --timeout=soon", "--timeout=SECONDS");
  expect_usage_error("./plain --property=nothing", "--property=holds");
  expect_usage_error("./plain --corpus=missing", "'missing' does not exist");
  expect_usage_error("./plain missing.case", "missing.case");
  expect_usage_error("./plain --show=missing", "missing");
  expect_usage_error("truncate -s 1G huge; ./plain --show=huge", "'huge': File too large");
  expect_usage_error("./plain --property=bad_bounds", "min 5 is greater than max 1");
  expect_usage_error("./fuzz --property=bad_bounds", "min 5 is greater than max 1");
  expect_usage_error("./plain --property=bad_name", "identifier");
  expect_usage_error("./plain --property=late_file", "must be the first draw");
  expect_usage_error("./fuzz --property=defers_stack", "pointer into the stack");
  expect_usage_error("./plain --property=holds --shrink=/dev/null", "nothing to shrink");
  expect_usage_error("./fuzz -runs=1", "--property=sums");
  expect_usage_error("./plain /dev/null", "several properties");
}

DEFINE_TEST(a_program_that_cannot_test_says_why) {
  write_text("none.c", "int nothing;\n");
  write_text("one.c", "#include <gnaw.h>\nGNAW_PROPERTY(twin) { gnaw_bool(\"x\"); }\n");
  write_text("own.c", "int main(void) { return 0; }\n");
  expect_status(0, "$CC $CFLAGS -c one.c $(pkg-config --cflags gnaw-test)");
  expect_usage_error("$CC $CFLAGS none.c $(pkg-config --libs gnaw-test) && ./a.out", "no property");
  expect_usage_error("$CC $CFLAGS one.o one.o $(pkg-config --libs gnaw-test) && ./a.out",
                     "duplicate property name 'twin'");
  write_text("old.c", "int LLVMFuzzerTestOneInput(void) { return 0; }\n");
  expect_usage_error("$CC $CFLAGS one.o old.c $(pkg-config --libs gnaw-test) && ./a.out",
                     "has both");
  expect_usage_error("$CC $CFLAGS one.o own.c $(pkg-config --libs gnaw-test) && ./a.out",
                     "never ran");
  expect_usage_error(
      "$CLANG $CFLAGS -fsanitize=fuzzer one.o $(pkg-config --libs gnaw-fuzz) && ./a.out",
      "no coverage instrumentation");
  expect_usage_error("./a.out -runs=10", "no coverage instrumentation");
}

DEFINE_TEST(a_custom_main_must_run_every_property) {
  write_text("own.c", "#include <gnaw.h>\n#include <sys/wait.h>\n#include <unistd.h>\n"
                      "GNAW_PROPERTY(first, .cases = 1) {}\nGNAW_PROPERTY(second, .cases = 1) {}\n"
                      "int main(int argc, char **argv) {\n"
                      "  if (fork() == 0) _exit(gnaw_run(\"first\"));\n  wait(NULL);\n"
                      "  if (argc > 2) gnaw_allow_unrun();\n"
                      "  return argc == 2 ? gnaw_run(*argv[1] ? argv[1] : NULL) : 0;\n}\n");
  expect_usage_error("$CC $CFLAGS own.c $(pkg-config --cflags --libs gnaw-test) && ./a.out",
                     "'second' (own.c:5) is linked in but never ran");
  expect_no_output("'first'");
  expect_status(0, "./a.out second && ./a.out '' && ./a.out only first");
  check(count_output("PASS second") == 2, "two runs", "");
}

DEFINE_TEST(testing_nothing_is_no_pass) {
  expect_status(3, "./plain --property=never_valid");
  expect_output("gave up");
  expect_output("discarded at ");
  expect_output("basics.c:");
  expect_status(3, "./fuzz --property=never_valid --cases=100");
  expect_status(3, "./plain --property=holds --cases=0");
  expect_status(3, "./plain --property=never_valid /dev/null");
  expect_status(3, "./plain --property=skipped");
  expect_output("SKIP skipped: not on this platform");
  expect_status(3, "timeout --preserve-status -s INT 0.5 ./fuzz --property=holds");
  expect_output("interrupted");
  run("./plain --property=two_assumptions");
  expect_output(": count > 10\n");
  expect_output(": positive == count\n");
}

DEFINE_TEST(exhausted_input_cannot_recurse_forever) {
  expect_status(0, ": > empty; head -c 1M /dev/zero > zeros; tr '\\0' '\\377' < zeros > ones; "
                   "./plain --property=endless_tree empty zeros ones");
  check(count_output("nested too deeply") == 2, "two discards", "");
  expect_status(3, "./plain --property=draws_forever");
  expect_output("200 discarded at ");
  expect_output("too many draws");
}

DEFINE_TEST(clean_ups_run_and_discards_leak_nothing) {
  expect_status(0, "./fuzz --property=cleans_up --cases=50000 --seed=1");
  expect_status(0, "./fuzz --property=cleans_up -runs=100000 -seed=1");
  expect_no_output("disabled leak detection");
  expect_status(1, "LEAK=1 ./fuzz --property=cleans_up --seed=1");
  expect_output("memory leak");
  expect_output("keep: true\nx: 10\n");
}

DEFINE_TEST(a_raw_artifact_decodes_in_the_test_program) {
  expect_status(77, "cp fuzz number_and_blob_fuzzer; ./number_and_blob_fuzzer -seed=1");
  expect_output("--shrink=");
  expect_status(0, "./plain --property=number_and_blob --show=$(echo crash-*)");
  expect_output("# gnaw case v1 number_and_blob\nnumber: 777\nblob: \"g");
  expect_status(
      0,
      "./plain --property=number_and_blob --export=blob crash-* > blob; test $(wc -c < blob) = 4");
  expect_status(1, "./plain --property=number_and_blob --shrink=$(echo crash-*)");
  expect_output("blob: \"g\\000\\000w\"");
}

DEFINE_TEST(comparisons_in_a_shared_library_are_solved) {
  write_text("shared.c", "int is_magic(unsigned long x, unsigned long y) { return 3 * x + y == "
                         "987654321987 && y == 77777778; }\n");
  write_text("user.c", "#include <gnaw.h>\nint is_magic(unsigned long x, unsigned long y);\n"
                       "GNAW_PROPERTY(magic) {\n  uint64_t x = gnaw_uint(\"x\", 0, 1L << 50);\n"
                       "  GNAW_CHECK(!is_magic(x, gnaw_uint(\"y\", 0, 1L << 50)));\n}\n");
  expect_status(0, "$CLANG -O1 -fPIC -shared -fsanitize=fuzzer-no-link shared.c -o libshared.so "
                   "$(pkg-config --variable=shared_library_flags gnaw-fuzz) && "
                   "$CLANG $CFLAGS -O1 -fsanitize=fuzzer user.c ./libshared.so $(pkg-config "
                   "--cflags --libs gnaw-fuzz)");
  expect_status(1, "./a.out --seed=1 --cases=20000");
  expect_output("\nx: 329192181403\n");
}

DEFINE_TEST(labels_are_counted_and_required) {
  expect_status(0, "./plain --property=labeled");
  expect_output("% ####");
  expect_output(" clear\n");
  expect_status(3, "./plain --property=label_too_rare");
  expect_output("'big' is too rare");
}

DEFINE_TEST(settings_change_the_status) {
  expect_status(0, "./plain --property=fails_as_expected && ./plain --property=sets_up_once && "
                   "test ! -e corpus");
  expect_output("\nx: 7\n");
  expect_status(1, "./plain --property=holds_unexpectedly");
  expect_status(0, "./plain --property=has_witness");
  expect_output("\nx: 8\n");
  expect_status(1, "./plain --property=lacks_witness");
  expect_output("no witness");
}

DEFINE_TEST(an_exhaustive_run_says_whether_it_is_complete) {
  expect_status(0, "./plain --property=small_space --exhaustive");
  expect_output("complete: all 15 cases");
  expect_status(0, "./plain --property=wide_space --exhaustive --cases=100");
  expect_output("incomplete: 'wide'");
}

DEFINE_TEST(large_cases_work_with_default_settings) {
  expect_status(1, "./plain --property=big_buffer");
  expect_output("left:  100");
  expect_status(1, "./plain corpus/big_buffer/*");
  expect_status(1, "./plain --property=long_list");
  expect_output("left:  500");
}

DEFINE_TEST(text_stays_text_in_every_report) {
  expect_status(1, "mkdir -p \"it's a \\$dir\"; GITHUB_ACTIONS=true ./plain --property=odd_text "
                   "--corpus=\"it's a \\$dir\" "
                   "--json=r.json --junit=r.xml | tee report; exit $PIPESTATUS");
  check(count_output("\n::error") == 1, "one annotation", "");
  expect_output(",line=");
  expect_status(1, "eval \"$(sed -n 's/^replay: //p' report)\"");
  expect_status(0, "jq -er '.properties[0] | .status, .failures[0].notes[0]' r.json");
  expect_output("failed\ngnaw case v1 holds\n::error::");
  expect_status(0, "python3 -c 'import xml.etree.ElementTree as x; "
                   "print(x.parse(\"r.xml\").find(\"*/*/failure\").text)'");
  expect_output("]]>");
}

int main(void) {
  const struct CMUnitTest tests[] = {TEST(a_pass_says_what_it_ran),
                                     TEST(a_failure_says_all_that_is_needed),
                                     TEST(a_log_is_a_reproducer),
                                     TEST(a_terminal_gets_color_and_live_progress),
                                     TEST(a_seed_repeats_a_run),
                                     TEST(a_usage_error_names_its_cause),
                                     TEST(a_program_that_cannot_test_says_why),
                                     TEST(a_custom_main_must_run_every_property),
                                     TEST(testing_nothing_is_no_pass),
                                     TEST(exhausted_input_cannot_recurse_forever),
                                     TEST(clean_ups_run_and_discards_leak_nothing),
                                     TEST(a_raw_artifact_decodes_in_the_test_program),
                                     TEST(comparisons_in_a_shared_library_are_solved),
                                     TEST(labels_are_counted_and_required),
                                     TEST(settings_change_the_status),
                                     TEST(an_exhaustive_run_says_whether_it_is_complete),
                                     TEST(large_cases_work_with_default_settings),
                                     TEST(text_stays_text_in_every_report)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
