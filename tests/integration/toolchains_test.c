/* The installed libraries work with every supported compiler and linker, and gnaw's own build names
 * a tool that is too old. */
#include "smoke.h"

#define LINK_FUZZ WITH_GNAW_FUZZ "-o fuzz_program"
#define LINK_TEST WITH_GNAW_TEST "-o test_program"
#define GC_SECTIONS " -ffunction-sections -fdata-sections -Wl,--gc-sections"

static void expect_working_toolchain(const char *clang, const char *flags) {
  expect_status(0, "%s -g -O1 %s -fsanitize=fuzzer" QUEUE_SOURCES LINK_FUZZ, clang, flags);
  expect_no_output("warning");
  expect_status(0, "%s -g -O1 %s" QUEUE_SOURCES LINK_TEST, clang, flags);
  expect_no_output("warning");
  run_smoke_test("./fuzz_program", "./test_program");
}

static void expect_working_clang(const char *clang) {
  expect_working_toolchain(clang, "-fuse-ld=bfd -fsanitize=address" GC_SECTIONS);
  expect_working_toolchain(clang, "-fuse-ld=lld -flto" GC_SECTIONS);
}

static void skip_without_clang_14() {
  if (run("cd $(clang-14 -print-resource-dir) && ls lib/*/*rt.fuzzer* ../../../bin/ld.lld")) skip();
}

DEFINE_TEST(libraries_link_with_clang_14) {
  skip_without_clang_14();
  expect_working_clang("clang-14");
}

DEFINE_TEST(libraries_link_with_clang_22) { expect_working_clang("$CLANG"); }

DEFINE_TEST(memory_sanitizer_reports_nothing_in_gnaw) {
  expect_working_toolchain("$CLANG", "-fsanitize=memory");
  build_fuzz_program("fuzz_program", "-fsanitize=memory" INTEGRATION_FILE("targets.c"));
  expect_status(0, "./fuzz_program --property=holds -seed=1 -runs=3000");
  build_fuzz_program("fuzz_program", "-fsanitize=memory" INTEGRATION_FILE("raw_harness.c"));
  expect_status(0, "./fuzz_program -seed=1 -runs=2");
  expect_status(1, "rm -rf corpus; ./fuzz_program --seed=1");
  expect_output("data: \"[key!?]\"");
}

DEFINE_TEST(gcc_links_with_bfd_and_lld) {
  const char *flags[] = {"-fuse-ld=bfd -flto" GC_SECTIONS, "-fuse-ld=lld" GC_SECTIONS, "-no-pie"};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    expect_status(0, "rm -rf corpus; gcc -O2 %s" QUEUE_SOURCES LINK_TEST, flags[i]);
    expect_status(1, "./test_program");
    expect_output("capacity: 1\n");
  }
}

DEFINE_TEST(cplusplus_programs_link) {
  write_text("user.cc", "#include <gnaw.h>\n"
                        "#include <algorithm>\n"
                        "GNAW_PROPERTY(max_is_first, .cases = 1000) {\n"
                        "  auto a = gnaw_int(\"a\", 0, 9);\n"
                        "  auto b = gnaw_int(\"b\", 0, 9);\n"
                        "  GNAW_CHECK_EQ(std::max(a, b), a);\n"
                        "}\n");
  expect_status(0, "g++ user.cc" LINK_TEST);
  expect_status(0, "$CLANG --driver-mode=g++ -fsanitize=fuzzer,undefined user.cc" LINK_FUZZ);
  expect_status(1, "rm -rf corpus; ./test_program");
  expect_output("b: 1\n");
  expect_status(1, "rm -rf corpus; ./fuzz_program --seed=1");
  expect_output("b: 1\n");
}

#define CONFIGURE_GNAW "cmake -S \"$SOURCE\" -B own -G Ninja -DBUILD_TESTING=OFF "

/* Checks one object, since all have the same flags. */
static void expect_no_coverage(const char *compiler, const char *flags,
                               const char *expected_symbol) {
  static const char object[] = "runtime/CMakeFiles/gnaw-runtime-objects.dir/base/utf8.c.o";
  expect_status(0,
                "rm -rf own && CC=%s CFLAGS='%s' " CONFIGURE_GNAW
                "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY && ninja -C own %s",
                compiler, flags, object);
  expect_status(0, "nm own/%s && objdump -h own/%s", object, object);
  expect_output(expected_symbol);
  expect_no_output("sancov");
  expect_no_output("__sanitizer_cov");
  expect_no_output("llvm_prf");
}

DEFINE_TEST(libraries_take_sanitizers_but_not_coverage_from_cflags) {
  expect_no_coverage("$CLANG",
                     "-fsanitize=address,fuzzer-no-link -fsanitize-coverage=trace-pc-guard -flto "
                     "-fprofile-instr-generate -fcoverage-mapping",
                     "__asan_");
  expect_no_coverage("gcc", "-fsanitize-coverage=trace-pc,trace-cmp", "gnaw_");
}

DEFINE_TEST(old_compiler_gets_one_error) {
  skip_without_clang_14();
  expect_status(1, "rm -rf own && CC=clang-14 " CONFIGURE_GNAW);
  expect_output("gnaw needs GCC 16 or clang 22");
  assert_int_equal(count_output("CMake Error"), 1);
  expect_status(1, "clang-14 -fsyntax-only \"$PREFIX\"/share/gnaw/drop-in/gnaw.c");
  expect_output("gnaw.c needs GCC 16 or clang 22");
  expect_output("1 error generated");
}

DEFINE_TEST(run_script_names_an_old_tool) {
  /* A copy of the script, so that a regression could not write to the checkout. */
  expect_status(0, "mkdir -p old && cp \"$SOURCE\"/run old && cd old && "
                   "echo 'echo cmake version 3.25.1' > cmake && chmod +x cmake");
  expect_status(2, "PATH=$PWD/old:$PATH old/run demo");
  expect_output("needs cmake 4.4 or later");
  expect_output("is version 3.25.1");
  expect_status(2, "echo 'echo gcc Debian 12.2.0-14 12.2.0' > old/gcc && chmod +x old/gcc && "
                   "PATH=$PWD/old:$PATH old/run demo");
  expect_output("needs gcc 16 or later");
  assert_int_equal(count_output("\n"), 1);
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(libraries_link_with_clang_14),
      cmocka_unit_test(libraries_link_with_clang_22),
      cmocka_unit_test(memory_sanitizer_reports_nothing_in_gnaw),
      cmocka_unit_test(gcc_links_with_bfd_and_lld),
      cmocka_unit_test(cplusplus_programs_link),
      cmocka_unit_test(libraries_take_sanitizers_but_not_coverage_from_cflags),
      cmocka_unit_test(old_compiler_gets_one_error),
      cmocka_unit_test(run_script_names_an_old_tool),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
