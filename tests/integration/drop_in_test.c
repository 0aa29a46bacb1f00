/* gnaw as one file, on the compilers and systems that it supports. */
#include "smoke.h"

#define DROP_IN(name) " \"$PREFIX\"/share/gnaw/drop-in/" name " "
#define LINK_FLAGS(kind) " @\"$PREFIX\"/share/gnaw/drop-in/" kind ".flags "
/* The x86-64 kernel headers also describe i386. */
#define I386 " -m32 -idirafter /usr/include/x86_64-linux-gnu "

/* Builds both programs from gnaw.c and gnaw.h alone, with flags that a project may have. */
static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("cp" DROP_IN(
             "gnaw.[ch]") ". && "
                          "$CC -Wall -Wextra -Wconversion -Wpadded -Wdeclaration-after-statement "
                          "-Werror "
                          "-fsanitize=undefined -fsyntax-only gnaw.c && "
                          "$CC -ffast-math -c gnaw.c -o test.o && $CC -I." QUEUE_SOURCES
                          "test.o -o props && "
                          "$CLANG -std=gnu23 -Weverything -Werror -ffast-math "
                          "-fsanitize=fuzzer -c gnaw.c -o fuzz.o && "
                          "$CLANG -std=c99 -fsanitize=fuzzer -I." QUEUE_SOURCES
                          "fuzz.o -o props_fuzz");
}

DEFINE_TEST(programs_need_no_link_flags) { run_smoke_test("./props_fuzz", "./props"); }

DEFINE_TEST(fast_math_does_not_hide_nan) {
  write_text("nan.c",
             "#include <gnaw.h>\n#include <math.h>\n"
             "GNAW_PROPERTY(is_near) { GNAW_CHECK_NEAR(gnaw_bool(\"x\") ? NAN : 1, 1, 0.5); }\n");
  expect_status(1, "$CC -I. nan.c test.o && ./a.out");
  expect_output("x: true");
  expect_status(
      1, "rm -r corpus && $CLANG -fsanitize=fuzzer -I. nan.c fuzz.o && ./a.out --cases=1000");
  expect_output("x: true");
}

#define LINK_ESCAPES(compiler, flags)                                                              \
  compiler " -g -I. -fsanitize=address,undefined -fsanitize-recover=all escapes.c " flags

DEFINE_TEST(exit_exec_and_recovered_reports_fail_without_link_flags) {
  write_text("escapes.c",
             "#include <gnaw.h>\n#include <signal.h>\n#include <stdlib.h>\n#include <sys/wait.h>\n"
             "#include <unistd.h>\n"
             "static char *const argv[] = {\"true\", 0};\n"
             "GNAW_PROPERTY(exits) { if (gnaw_bool(\"x\")) _exit(0); }\n"
             "GNAW_PROPERTY(executes) { if (gnaw_bool(\"x\")) execvp(*argv, argv); }\n"
             "GNAW_PROPERTY(executes_list) { if (gnaw_bool(\"x\")) execlp(*argv, \"\", NULL); }\n"
             "GNAW_PROPERTY(overflows) { volatile int x = 2147483647; x += gnaw_bool(\"x\"); }\n"
             "GNAW_PROPERTY(discards_status) {\n"
             "  if (!gnaw_bool(\"x\")) return;\n"
             "  if (!fork()) signal(SIGILL, SIG_DFL), raise(SIGILL);\n"
             "  wait(NULL);\n}\n"
             "GNAW_PROPERTY(child_executes) {\n"
             "  int status = gnaw_bool(\"x\") + 1;\n"
             "  if (!fork()) execvp(*argv, argv), _exit(1);\n"
             "  GNAW_CHECK(waitpid(-1, &status, 0) > 0 && status == 0);\n}\n");
  static const char *const commands[] = {LINK_ESCAPES("$CC", "test.o"),
                                         LINK_ESCAPES("$CC", "test.o" LINK_FLAGS("test")),
                                         LINK_ESCAPES("$CLANG", "-fsanitize=fuzzer fuzz.o")};
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    expect_status(1, "rm -rf corpus; %s && " UNSYMBOLIZED "./a.out --cases=20", commands[i]);
    check(count_output("x: true") == 5, "five failures", "");
    check(count_output("replaced its process with exec") == 2, "two failures of exec", "");
    expect_output("called _exit(0)");
    expect_output("signed-integer-overflow in gnaw_property_overflows");
    expect_output("its status was discarded");
    expect_output("PASS child_executes");
  }
}

/* For example, a macro that two headers define differently. */
DEFINE_TEST(joining_the_files_causes_no_warning) {
  expect_status(0, "for is_fuzz in 0 1; do $CLANG -std=gnu23 -DGNAW_ENABLE_WARNINGS -Werror "
                   "-DGNAW_FUZZ=$is_fuzz -fsyntax-only gnaw.c || exit; done");
}

DEFINE_TEST(older_standard_gets_one_error) {
  expect_status(1, "$CLANG -std=gnu17 -fsyntax-only gnaw.c");
  expect_output("-std=gnu23");
  expect_output("1 error generated");
}

/* Prints the undefined symbols of the objects that glibc first exported after 2.31. Before 2.33,
 * the stat and mknod families were in libc_nonshared.a. */
#define LIST_NEWER_SYMBOLS(objects)                                                                \
  "objdump -T $($CC -print-file-name=libc.so.6) | tr -d '()' | awk 'NF > 1 && $(NF - 1) ~ "        \
  "/^GLIBC_2/ {"                                                                                   \
  "  split($(NF - 1), version, \".\"); is_old[$NF] += version[2] <= 31"                            \
  "} END { for (name in is_old) if (!is_old[name]) print name }' | "                               \
  "grep -vxE '[fl]?stat(at)?(64)?|mknod(at)?|__isoc23_.*' | "                                      \
  "grep -xFf <(nm -u " objects " | awk '$1 == \"U\" { print $2 }')"

DEFINE_TEST(no_symbol_is_newer_than_glibc_2_31) {
  expect_status(1, LIST_NEWER_SYMBOLS("test.o fuzz.o \"$PREFIX\"/lib/libgnaw-*.a"));
  write_text("new.c", "void closefrom(int), dlopen(void);\n"
                      "int main(void) { closefrom(3), dlopen(); }\n");
  expect_status(0, "$CC -c new.c && " LIST_NEWER_SYMBOLS("new.o"));
  assert_string_equal(output(), "closefrom\n");
}

DEFINE_TEST(i386_program_finds_a_case_that_x86_64_replays) {
  write_text("probe.c", "#include <errno.h>\nint LLVMFuzzerTestOneInput() { return errno = 0; }\n");
  if (run("$CLANG" I386 "-fsanitize=fuzzer probe.c && ./a.out probe.c")) {
    print_message("%s", output());
    skip();
  }
  expect_status(
      0, "$CLANG -std=gnu23" I386
         "-DGNAW_ENABLE_WARNINGS -Werror -fsanitize=fuzzer -I. gnaw.c" QUEUE_SOURCES LINK_FLAGS(
             "fuzz") "-o i386_fuzz");
  run_smoke_test("./i386_fuzz", "./props");
}

DEFINE_TEST(amalgamation_renames_internal_names) {
  expect_status(0, "mkdir runtime && echo 'constexpr int header_name = 4;' > runtime/header.h && "
                   "for value in 1 2; do { echo \"#define NAME get_$value\n#define VALUE $value\"; "
                   "cat" INTEGRATION_FILE("repeated_names.c") "; } > runtime/copy$value.c; done");
  write_text("runtime/main.c",
             "#include \"header.h\"\n"
             "int main() { return 25 * header_name + 10 * get_1() + get_2(); }\n");
  expect_status(
      112,
      "awk -v root=. -v output=all.c -v prologue=/dev/null -v epilogue=/dev/null -f" SOURCE_PATH(
          "cmake/drop-in/amalgamate.awk") "./runtime/*.c && "
                                          "$CC -std=gnu23 -Werror all.c && ./a.out");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(programs_need_no_link_flags),
      cmocka_unit_test(fast_math_does_not_hide_nan),
      cmocka_unit_test(exit_exec_and_recovered_reports_fail_without_link_flags),
      cmocka_unit_test(joining_the_files_causes_no_warning),
      cmocka_unit_test(older_standard_gets_one_error),
      cmocka_unit_test(no_symbol_is_newer_than_glibc_2_31),
      cmocka_unit_test(i386_program_finds_a_case_that_x86_64_replays),
      cmocka_unit_test(amalgamation_renames_internal_names),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
