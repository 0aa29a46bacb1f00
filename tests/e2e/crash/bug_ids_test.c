/* A bug's id does not depend on the compiler or the optimization level, distinct bugs have distinct
 * ids with any symbolizer, and the ids of version 1 are migrated. */
#include "build.h"

#define COMPILE_BUGS(compiler, flags)                                                              \
  compiler " $CFLAGS -x c++ -g -fsanitize=address " flags FIXTURE("distinct_bugs") WITH_GNAW_TEST
#define FIND_ALL " --keep-going --no-shrink --cases=30"
#define SORT_IDS " | sed -n 's/^bug: *//p' | LC_ALL=C sort"

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("mkdir no_tools addr2line_only && ln -s \"$(command -v addr2line)\" "
             "addr2line_only/") ||
         run(COMPILE_BUGS("$CXX", "-O0 -o default_O0")) ||
         run(COMPILE_BUGS("$CXX", "-O2 -o default_O2")) ||
         run(COMPILE_BUGS("$CLANG --driver-mode=g++", "-O2 -o clang_O2"));
}

DEFINE_TEST(ids_are_equal_across_compilers_and_optimization_levels) {
  write_text("expected", "callbacks: SIGSEGV in compare_keys\n"
                         "callbacks: SIGSEGV in compare_values\n"
                         "helpers: SIGABRT in gnaw_property_helpers via check_length\n"
                         "helpers: SIGABRT in gnaw_property_helpers via check_magic\n"
                         "inlined: SIGSEGV in write_footer\n"
                         "inlined: SIGSEGV in write_header\n"
                         "library_headers: SIGABRT in read_row\n"
                         "library_headers: SIGABRT in read_width\n"
                         "same_block: heap-buffer-overflow in fill_name\n"
                         "same_block: heap-buffer-overflow in fill_value\n"
                         "two_callers: SIGSEGV in read_shared\n");
  static const char *const programs[] = {"default_O0", "default_O2", "clang_O2"};
  for (size_t i = 0; i < sizeof programs / sizeof *programs; i++)
    expect_status(0, "rm -rf corpus; " UNSYMBOLIZED "./%s" FIND_ALL SORT_IDS " | diff expected -",
                  programs[i]);
}

DEFINE_TEST(bugs_stay_distinct_without_a_suitable_symbolizer_or_symbols) {
  static const char *const commands[] = {"PATH=addr2line_only ./default_O2",
                                         "PATH=addr2line_only ./clang_O2",
                                         "PATH=no_tools ./clang_O2", "./stripped"};
  expect_status(0, "strip clang_O2 -o stripped");
  for (size_t i = 0; i < sizeof commands / sizeof *commands; i++) {
    expect_status(0,
                  "rm -rf corpus; ASAN_SYMBOLIZER_PATH= " UNSYMBOLIZED "%s" FIND_ALL SORT_IDS
                  " | uniq | grep -vc ^two_callers",
                  commands[i]);
    expect_output("10\n");
  }
}

DEFINE_TEST(a_library_that_the_worker_loads_is_symbolized_after_chdir) {
  write_text("plugin.c",
             "int *volatile pointer;\n"
             "static void parse_header(void) { *pointer = 1; }\n"
             "static void parse_footer(void) { *pointer = 2; }\n"
             "void parse(int is_header) { is_header ? parse_header() : parse_footer(); }\n");
  write_text("host.c",
             "#include <gnaw.h>\n#include <dlfcn.h>\n#include <unistd.h>\n"
             "GNAW_PROPERTY(host) {\n"
             "  static void *plugin;\n"
             "  if (!plugin && !chdir(\"no_tools\")) plugin = dlopen(\"../plugin.so\", RTLD_NOW);\n"
             "  ((void (*)(int))dlsym(plugin, \"parse\"))(gnaw_bool(\"is_header\"));\n"
             "}\n");
  expect_status(0, "$CC -g -shared -fPIC plugin.c -o plugin.so");
  build_test_program("host", "host.c");
  expect_status(1, "./host" FIND_ALL);
  expect_output("host: SIGSEGV in parse_header\n");
  expect_output("host: SIGSEGV in parse_footer\n");
}

#define RUN_HELPERS UNSYMBOLIZED "./default_O0 --property=helpers"

/* Version 1 gave both bugs of the property this id. */
#define LEGACY_LIST "# accepted\r\nhelpers: SIGABRT in gnaw_property_helpers()\r\n"

static void save_helper_case(const char *is_length) {
  expect_status(0,
                "mkdir -p corpus/helpers; printf '# gnaw case v1 helpers\\nis_length: %s\\n' > "
                "corpus/helpers/%s.case",
                is_length, is_length);
  write_text("corpus/known-bugs.txt", LEGACY_LIST);
}

DEFINE_TEST(a_legacy_entry_is_named_until_it_is_updated) {
  save_helper_case("false");
  expect_status(1, RUN_HELPERS " --cases=0 --no-shrink");
  expect_output("known-bugs.txt:2: 'helpers: SIGABRT in gnaw_property_helpers()'");
  expect_status(0, RUN_HELPERS " --update");
  expect_status(0, "cat corpus/known-bugs.txt");
  expect_output("# accepted\r\nhelpers: SIGABRT in gnaw_property_helpers via check_magic\r\n");
  expect_status(1, RUN_HELPERS FIND_ALL);
  expect_output("KNOWN helpers: SIGABRT in gnaw_property_helpers via check_magic");
  expect_output("bug:    helpers: SIGABRT in gnaw_property_helpers via check_length");
}

DEFINE_TEST(a_legacy_entry_for_two_bugs_is_not_updated) {
  save_helper_case("false");
  save_helper_case("true");
  expect_status(2, RUN_HELPERS " --update");
  expect_output("via check_length");
  expect_status(0, "cat corpus/known-bugs.txt");
  expect_output(LEGACY_LIST);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(ids_are_equal_across_compilers_and_optimization_levels),
      TEST(bugs_stay_distinct_without_a_suitable_symbolizer_or_symbols),
      TEST(a_library_that_the_worker_loads_is_symbolized_after_chdir),
      TEST(a_legacy_entry_is_named_until_it_is_updated),
      TEST(a_legacy_entry_for_two_bugs_is_not_updated)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
