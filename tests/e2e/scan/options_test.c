/* A scan as a part of a project: its build, its corrections and its CI. */
#include "scan.h"

#define SCAN "gnaw scan gate.h --cases=100"

static int write_library(void **state) {
  if (enter_temporary_directory(state)) return -1;
  write_text("gate.h", "static inline int twice(int x) { return 2 * x; }\n"
                       "static inline double ratio(double a, double b) { return a / b; }\n"
                       "static inline int same(int x) { return x; }\n");
  return 0;
}

DEFINE_TEST(severity_and_known_bugs_decide_the_exit_status) {
  expect_status(0, SCAN " --fail-on=high --json=first.json");
  expect_output("unexpected-crash, low severity");
  expect_output("nan-leak, medium severity");
  expect_status(1, "mkdir corpus; printf 'a_property: check in x.c: y\\r\\n twice: "
                   "unexpected-crash # later\\r\\n' > corpus/known-bugs.txt\n" SCAN " > report");
  expect_status(0, "sed -n 's/^ *bug: //p' report > known; rm -r corpus; grep -F 'findings: 2 (1 "
                   "known)' report && " SCAN " --known=known --json=- > second.json");
  expect_output("findings: 2 (2 known)");
  expect_status(0, "diff first.json <(sed 's/\"known\": true/\"known\": false/' second.json)");
}

DEFINE_TEST(rules_and_functions_can_be_chosen) {
  expect_status(1, SCAN " --rules=nan-leak");
  expect_output("findings: 1 (0 known); functions: 1 scanned");
  expect_status(0, SCAN " --only='s*,twice' --exclude='tw*'");
  expect_output("twice: --exclude names it");
  expect_output("findings: 0 (0 known); functions: 1 scanned, 1 skipped");
  expect_status(0, "ls gnaw-scan/ratio-nan-leak");
  expect_output("regression.c");
  expect_no_output("repro.c");
}

DEFINE_TEST(corrections_change_what_is_passed) {
  write_text("corrections", "twice.x: value from -9 to 9\nratio: allow nan-leak\nsame: skip\n");
  expect_status(0, SCAN " --corrections=corrections");
  expect_output("same: the corrections say so");
  expect_output("functions: 2 scanned");
}

DEFINE_TEST(a_database_gives_sources_flags_and_headers) {
  expect_status(0, "mkdir -p 'my project'/{include,build}");
  write_text("my project/include/table.h", "int look_up(unsigned char i);\n");
  write_text("my project/table.c",
             "#include <table.h>\nstatic int table[SIZE];\n"
             "int look_up(unsigned char i) { return i <= SIZE ? table[i] : 0; }\n");
  write_text("my project/main.c", "int main(void) { return 0; }\n");
  write_text(
      "my project/build/compile_commands.json",
      "[{\"directory\": \".\", \"file\": \"../table.c\", \"command\": \"cc -I ../include "
      "'-DSIZE=(3 + 4)' -O2 -Werror -c ../table.c\"},\n"
      " {\"directory\": \".\", \"file\": \"../main.c\", \"arguments\": [\"cc\", \"-c\", "
      "\"../main.c\"]},\n"
      " {\"directory\": \".\", \"file\": \"generated.c\", \"command\": \"cc -c generated.c\"}]\n");
  expect_status(1, "gnaw scan 'my project/build/compile_commands.json' --json=database.json");
  expect_output("my project/table.c:3: look_up crashes");
  expect_output("look_up(7)");
  expect_output("generated.c does not exist, and is left out");
  expect_status(1, "build=$(jq -r '.findings[0].build' database.json); cd gnaw-scan/look_up-*; "
                   "eval \"$build\" || exit 9; ./repro");
  expect_output("index 7 out of bounds");
}

DEFINE_TEST(a_requested_function_runs_in_a_temporary_directory) {
  write_text(
      "mark.c",
      "#include <stdio.h>\n"
      "int mark(int x) { FILE *file = fopen(\"marked\", \"w\"); return fclose(file) / x; }\n");
  expect_status(1, "mkdir temporary; TMPDIR=temporary gnaw scan mark.c --only=mark --cases=50");
  expect_output("mark crashes: undefined-behavior: division by zero");
  expect_status(0, "rmdir temporary && test ! -e marked");
}

DEFINE_TEST(a_possible_false_positive_is_inconclusive_until_accepted) {
  write_text(
      "remarks.h",
      "#include <assert.h>\n#include <stdlib.h>\n#include <string.h>\n"
      "static inline int half(int x) { assert(x % 2 == 0); return x / 2; }\n"
      "static inline void fill(char *out) { memset(out, 1, 30000); }\n"
      "typedef struct { char *text; } box;\n"
      "static inline box *box_new(void) { return calloc(1, sizeof(box)); }\n"
      "static inline void box_put(box *b, const char *s) { free(b->text); b->text = strdup(s); }\n"
      "static inline char *box_take(box *b) { char *s = b->text; b->text = 0; return s; }\n"
      "struct lid;\nstatic inline struct lid *box_get_lid(box *b) { return 0; }\n"
      "static inline int lid_is_open(struct lid *l) { return !l; }\n"
      "static inline void box_free(box *b) { free(b->text); free(b); }\n");
  expect_status(3, "gnaw scan remarks.h --cases=300 --json=remarks.json > report");
  expect_status(0,
                "jq -c '[.findings, [.remarks[].function], [.skipped[].function]]' remarks.json");
  expect_output("[[],[\"half\",\"fill\"],[\"lid_is_open\"]]");
  expect_status(0, "sed -n 's/^ *to accept it: //p' report > accepted &&"
                   "gnaw scan remarks.h --cases=30 --known=accepted");
}

DEFINE_TEST(a_line_of_known_bugs_accepts_one_bug) {
  write_text("two.h", "static inline int divide(const char *text) {\n"
                      "  if (!text[0]) return 1 / text[0];\n"
                      "  return text[0] == 'x' ? text[-1] : 0;\n}\n");
  write_text("lines", "divide: unexpected-crash\n");
  expect_status(1, "gnaw scan two.h --cases=100 --known=lines --rules=unexpected-crash");
  expect_output("findings: 2 (1 known)");
  expect_output("divide-unexpected-crash-2/repro.c");
  expect_status(0, "gnaw scan two.h --cases=100 --known=<(cat lines lines) "
                   "--rules=unexpected-crash");
  expect_output("findings: 2 (2 known)");
}

DEFINE_TEST(a_tolerated_finding_does_not_end_the_search) {
  write_text("deep.h", "static inline int peek(const char *text) {\n"
                       "  if (!text[0]) return 1 << (text[0] + 40);\n"
                       "  return text[0] == 'x' ? text[-1] : 0;\n}\n");
  expect_status(1, "gnaw scan deep.h --cases=100 --fail-on=high --rules=unexpected-crash");
  expect_output("peek crashes: heap-buffer-overflow");
}

DEFINE_TEST(shallow_crashes_do_not_end_a_state_machine) {
  write_text("meter.h",
             "#include <stdlib.h>\ntypedef struct { int count; char samples[6]; } meter;\n"
             "static meter *meter_new(void) { return calloc(1, sizeof(meter)); }\n"
             "static void meter_free(meter *m) { free(m); }\n"
             "static void meter_push(meter *m) { m->samples[m->count++] = 1; }\n"
             "#define RATE(n) static int meter_rate##n(const meter *m) { return n / m->count; }\n"
             "RATE(1)\nRATE(2)\nRATE(3)\nRATE(4)\nRATE(5)\nRATE(6)\nRATE(7)\nRATE(8)\n");
  expect_status(1, "gnaw scan meter.h --cases=2000");
  expect_output("bug: meter_push: unexpected-crash");
}

DEFINE_TEST(a_function_that_is_too_slow_to_search_is_inconclusive) {
  write_text("slow.h",
             "#include <time.h>\n"
             "static inline void spin(void) {\n"
             "  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 16;) {}\n"
             "}\n");
  expect_status(3, "gnaw scan slow.h --timeout=0.2");
  expect_output("inconclusive: it returns within the timeout, but is too slow to search");
}

/* Each case takes 1 ms of processor time, and the time limit is 0.1 s * (8 + 5000 / 2500). */
DEFINE_TEST(a_search_that_times_out_past_a_known_bug_is_inconclusive) {
  write_text("costly.h",
             "#include <time.h>\n"
             "static inline int invert(int x) {\n"
             "  for (clock_t start = clock(); clock() - start < CLOCKS_PER_SEC / 1000;) {}\n"
             "  return 1 / x;\n}\n");
  write_text("tolerated", "invert: unexpected-crash\n");
  expect_status(3, "gnaw scan costly.h --timeout=0.1 --known=tolerated");
  expect_output("findings: 1 (1 known)");
  expect_output("inconclusive: the time limit allowed only ");
}

DEFINE_TEST(skipping_most_functions_is_inconclusive) {
  write_text("absent.h", "int first(int x);\nint second(int x);\n"
                         "static inline int third(int x) { return x; }\n");
  expect_status(3, "gnaw scan absent.h --cases=20");
  expect_output("\nreached 1 of 3 functions (33%) and 1 of 1 lines (100%): inconclusive");
  expect_status(0, "gnaw scan absent.h --cases=20 --exclude=first");
  expect_output("\nreached 1 of 2 functions (50%) and 1 of 1 lines (100%)\n");
}

DEFINE_TEST(precompiled_headers_and_response_files_are_read) {
  write_text("forced.h", "#define LIMIT 3\n");
  write_text("forced.h.pch", "built with other flags\n");
  write_text("limit.c", "int is_small(int x) { return x < LIMIT + OFFSET; }\n");
  write_text("limit.h", "int is_small(int x);\n");
  write_text("flags.rsp", "-DOFFSET=1\n");
  expect_status(0, "jq -n --arg directory \"$PWD\" '[{$directory, file: \"limit.c\", command: "
                   "\"clang @flags.rsp -Xclang -include-pch -Xclang forced.h.pch -Xclang -include "
                   "-Xclang forced.h -c limit.c\"}]' > limit.json &&\n"
                   "CC=$CLANG gnaw scan limit.h limit.json --cases=20");
  expect_output("functions: 1 scanned");
  expect_status(2, "rm flags.rsp; gnaw scan limit.h limit.json");
  expect_output("cannot read the response file flags.rsp");
}

DEFINE_TEST(emit_and_json_replace_only_their_own_output) {
  expect_status(0,
                "for i in 1 2; do " SCAN " --only=same --emit=own.c --json=own.json || exit; done");
  expect_status(2, "echo '/* edited */' >> own.c; " SCAN " --emit=own.c");
  expect_output("'own.c' is not overwritten");
  expect_status(2, SCAN " --json=gate.h");
  expect_output("'gate.h' is not overwritten");
  expect_status(0, "grep edited own.c && grep twice gate.h");
}

DEFINE_TEST(edited_reproducers_and_regression_tests_are_kept) {
  expect_status(1, SCAN " --only=twice --out=kept; echo '/* edited */' | tee -a kept/*/*.c\n" SCAN
                        " --only=twice --out=kept");
  expect_output("reproducer: kept/twice-unexpected-crash/repro-2.c");
  expect_status(0, "cd kept/* && test -s regression-2.c && grep -l edited *.c | sort | paste -s");
  expect_output("regression.c\trepro.c\n");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(severity_and_known_bugs_decide_the_exit_status),
      cmocka_unit_test(rules_and_functions_can_be_chosen),
      cmocka_unit_test(corrections_change_what_is_passed),
      cmocka_unit_test(a_database_gives_sources_flags_and_headers),
      cmocka_unit_test(a_requested_function_runs_in_a_temporary_directory),
      cmocka_unit_test(a_possible_false_positive_is_inconclusive_until_accepted),
      cmocka_unit_test(a_line_of_known_bugs_accepts_one_bug),
      cmocka_unit_test(a_tolerated_finding_does_not_end_the_search),
      cmocka_unit_test(shallow_crashes_do_not_end_a_state_machine),
      cmocka_unit_test(a_function_that_is_too_slow_to_search_is_inconclusive),
      cmocka_unit_test(a_search_that_times_out_past_a_known_bug_is_inconclusive),
      cmocka_unit_test(skipping_most_functions_is_inconclusive),
      cmocka_unit_test(precompiled_headers_and_response_files_are_read),
      cmocka_unit_test(emit_and_json_replace_only_their_own_output),
      cmocka_unit_test(edited_reproducers_and_regression_tests_are_kept),
  };
  return cmocka_run_group_tests(tests, write_library, leave_temporary_directory);
}
