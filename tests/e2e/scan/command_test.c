/* How a scan reads signatures, and reports bad input. */
#include "scan.h"

DEFINE_TEST(strings_are_terminated_and_buffers_have_no_slack) {
  write_text("lib.h", "#include <stddef.h>\n#include <stdint.h>\n"
                      "int f(const char *s);\nint g(const uint8_t *p, size_t n);\nint h(const "
                      "uint8_t *p, size_t n);\n");
  write_text("lib.c", "#include \"lib.h\"\n#include <string.h>\n"
                      "int f(const char *s) { return (int)strlen(s); }\n"
                      "int g(const uint8_t *p, size_t n) { return n ? p[n - 1] : 0; }\n"
                      "int h(const uint8_t *p, size_t n) { return p[n]; }\n");
  expect_status(1, "gnaw scan lib.h lib.c");
  expect_output("lib.c:5: h crashes: heap-buffer-overflow");
  expect_output("\n    h(\"\", 0)\n");
  expect_output("findings: 1 (0 known); functions: 3 scanned, 0 skipped");
}

DEFINE_TEST(printed_contracts_read_back_as_corrections) {
  expect_status(0, "for name in sampler wire textkit Geo events; do\n"
                   "  gnaw scan " LIBRARIES "/$name.[hc] --guesses | tee guesses\n"
                   "  { printf '\\357\\273\\277'; sed 's/^/  /; s/$/\\r/' guesses; } > saved\n"
                   "  gnaw scan " LIBRARIES
                   "/$name.[hc] --guesses --corrections=saved | diff guesses - || exit 1\n"
                   "done");
  expect_output("\nwire_crc16.p: array size n\n");
  expect_output("\nwire_stuff.dst: output size dst_max count return\n");
  expect_output("\nwire_read_tlv.return: status if == 0\n");
  expect_output("\ntk_slugify.return: string freed-by tk_free\n");
  expect_output("\ntk_format_size.return: string\n");
  expect_output("\ntk_days_in_month.month: value from 1 to 12\n");
  expect_output("\nGeoSummarize.first: array size last\n");
}

DEFINE_TEST(a_header_saved_on_windows_keeps_its_contract) {
  write_text("windows.h",
             "\xef\xbb\xbf/* n must be 1..9 */\r\nstatic int f(int n) { return 9 / n; }\r\n");
  expect_status(0, "gnaw scan windows.h --guesses");
  expect_output("f.n: value from 1 to 9\n");
}

DEFINE_TEST(io_is_skipped_however_it_is_called) {
  write_text(
      "out.h",
      "int direct(const char *a);\nint hidden(const char *a);\nint by_table(const char *a);\n"
      "int foreign(const char *a);\nint pure(const char *path);\nint missing(void);\nint many(int "
      "n, ...);\n");
  write_text("out.c", "#include <stdio.h>\nint other_delete_file(const char *);\n"
                      "static const struct { int (*act)(const char *); } table[] = {{remove}};\n"
                      "int direct(const char *a) { return remove(a); }\n"
                      "int hidden(const char *a) { return direct(a); }\n"
                      "int by_table(const char *a) { return table[0].act(a); }\n"
                      "int foreign(const char *a) { return other_delete_file(a); }\n"
                      "int pure(const char *path) { return *path == '/'; }\n"
                      "int many(int n, ...) { return n; }\n");
  expect_status(0, "gnaw scan out.h out.c --guesses");
  check(count_output("or the network (it uses remove)") == 3, "three uses of remove", "");
  expect_output("(it uses other_delete_file)");
  expect_output("# skipped: no source defines it");
  expect_output("# skipped: it is variadic");
  check(count_output("_is_safe") == 1, "one function to scan", "");
  expect_output("# checked by pure_is_safe");
}

DEFINE_TEST(code_that_does_not_compile_shows_the_message) {
  write_text("bad.h", "int f(nonsense x);\n");
  expect_status(2, "gnaw scan bad.h");
  expect_output("bad.h:1:7: error: unknown type name 'nonsense'");
  write_text("good.h", "int f(int x);\n");
  write_text("bad.c", "int f(int x) { return undeclared; }\n");
  expect_status(2, "gnaw scan good.h bad.c");
  expect_output("bad.c:1:23: error:");
}

DEFINE_TEST(nothing_to_scan_is_a_usage_error) {
  write_text("alone.h", "int f(int x);\n");
  expect_status(2, "gnaw scan alone.h");
  expect_output("f: no source defines it");
  expect_output("nothing could be scanned");
}

DEFINE_TEST(usage_error_names_its_cause) {
  write_text("one.h", "static inline int f(const char *s, int n) { return *s == n; }\n");
  write_text("role", "# a comment\n\nf.s: text\n");
  write_text("name", "f.t: string\n");
  write_text("fit", "f.n: string\n");
  write_text("known", "f: crashes\n");
  write_text("broken.json", "[\n{\"file\": ");
  static const char *const errors[][2] = {
      {"--corrections=role", "role:3: there is no role \"text\""},
      {"--corrections=name", "name:1: the function has no parameter \"t\""},
      {"--corrections=fit", "fit:1: the type int cannot have the role \"string\""},
      {"--known=known", "known:1: expected FUNCTION: RULE"},
      {"--rules=speed", "there is no rule \"speed\""},
      {"--only=g", "--only=g matches no function"},
      {"--fail-on=bad", "--fail-on needs low, medium, high or never"},
      {"--cases=0", "--cases needs a whole number"},
      {"--json=nowhere/report.json", "cannot write nowhere/report.json"},
      {"-DX", "compiler flags go after --"},
      {"absent.c", "cannot read absent.c"},
      {"broken.json", "broken.json:2:"},
  };
  for (size_t i = 0; i < sizeof errors / sizeof *errors; i++) {
    expect_status(2, "gnaw scan one.h %s", errors[i][0]);
    expect_output(errors[i][1]);
    expect_no_output("findings:");
  }
}

DEFINE_TEST(c23_and_older_code_need_no_flag) {
  write_text("new.h", "[[nodiscard]] bool is_empty(const char *text);\n");
  write_text("new.c", "#include \"new.h\"\n"
                      "bool is_empty(const char *text) { return text == nullptr || !*text; }\n");
  expect_status(
      0,
      "env -u CC gnaw scan new.h new.c --cases=20 && gnaw scan new.h new.c --cases=20 -- -std=c23");
  expect_output("functions: 1 scanned");
  write_text("old.h", "int negate(int x);\n");
  write_text("old.c", "typedef int bool;\nint negate(x) bool x; { return !x; }\n");
  expect_status(0, "CC=$CLANG gnaw scan old.h old.c --cases=20");
  expect_output("functions: 1 scanned");
}

DEFINE_TEST(ignored_sigchld_does_not_hang_the_scan) {
  write_text("zero.h", "static inline int invert(int x) { return 1 / x; }\n");
  expect_status(1, "timeout 100 env --ignore-signal=CHLD gnaw scan zero.h --cases=20");
  expect_output("invert crashes: undefined-behavior: division by zero");
}

DEFINE_TEST(failure_that_needs_earlier_cases_is_inconclusive) {
  write_text("state.h", "static int count;\n"
                        "static inline int tick(int x) { return x / (++count != 30); }\n");
  expect_status(3, "gnaw scan state.h --cases=100");
  expect_output("inconclusive: ");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(strings_are_terminated_and_buffers_have_no_slack),
      cmocka_unit_test(printed_contracts_read_back_as_corrections),
      cmocka_unit_test(a_header_saved_on_windows_keeps_its_contract),
      cmocka_unit_test(io_is_skipped_however_it_is_called),
      cmocka_unit_test(code_that_does_not_compile_shows_the_message),
      cmocka_unit_test(nothing_to_scan_is_a_usage_error),
      cmocka_unit_test(usage_error_names_its_cause),
      cmocka_unit_test(c23_and_older_code_need_no_flag),
      cmocka_unit_test(ignored_sigchld_does_not_hang_the_scan),
      cmocka_unit_test(failure_that_needs_earlier_cases_is_inconclusive),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
