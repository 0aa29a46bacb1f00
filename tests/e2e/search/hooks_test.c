/* The link flags give gnaw the program's comparisons and counters, and leave libFuzzer's intact. */
#include "build.h"

#define HOOKED                                                                                     \
  " -O1" SOURCE_PATH("tests/e2e/search/programs/hooked.c") "$(pkg-config --cflags gnaw-fuzz) "
#define LINK "$CLANG -fsanitize=fuzzer,address main.o "
#define FUZZ UNSYMBOLIZED "./a.out -seed=1 -print_funcs=0 "

static int build_objects(void **state) {
  return enter_temporary_directory(state) ||
         run("$CLANG -fsanitize=fuzzer,address -c -o main.o" HOOKED) ||
         run("$CLANG -fsanitize=fuzzer,address -DLIBRARY -fPIC -c -o library.o" HOOKED) ||
         run(LINK "library.o -o static" WITH_GNAW_FUZZ);
}

static void expect_comparisons_solved() {
  expect_status(77, FUZZ "--property=compares -runs=5000");
  expect_output("only a hook sees this");
}

DEFINE_TEST(every_linker_redirects_integer_and_string_hooks) {
  static const char *const linkers[] = {"bfd", "gold", "lld"};
  for (size_t i = 0; i < 3; i++) {
    expect_status(0, LINK "library.o -fuse-ld=%s" WITH_GNAW_FUZZ, linkers[i]);
    expect_comparisons_solved();
  }
}

DEFINE_TEST(a_shared_library_named_after_the_flags_reports_comparisons) {
  expect_status(0, "$CLANG -shared -fsanitize=fuzzer-no-link,address library.o -o libhooked.so "
                   "$(pkg-config --variable=shared_library_flags gnaw-fuzz)");
  expect_status(0, LINK WITH_GNAW_FUZZ "-L. -lhooked -Wl,-rpath,\"$PWD\"");
  expect_comparisons_solved();
}

DEFINE_TEST(the_hooks_are_linked_when_only_a_shared_library_compares) {
  write_text("caller.c", "#include <gnaw.h>\n"
                         "bool is_expected_number(int64_t number);\n"
                         "GNAW_PROPERTY(calls) { is_expected_number(gnaw_int(\"n\", 0, 9)); }\n");
  expect_status(0, "$CLANG -shared -fsanitize=fuzzer-no-link,address library.o -o libonly.so "
                   "$(pkg-config --variable=shared_library_flags gnaw-fuzz)");
  expect_status(0, "$CLANG -O1 -fsanitize=fuzzer,address caller.c" WITH_GNAW_FUZZ
                   "-L. -lonly -Wl,-rpath,\"$PWD\" && " FUZZ "-runs=100");
}

DEFINE_TEST(the_value_profile_distinguishes_comparison_sites) {
  expect_status(
      0, "test $(./static -seed=1 --property=has_sixteen_sites -runs=5000 -use_value_profile=1"
         " |& grep -Po 'DONE.* ft: \\K\\d+') -gt 512");
}

DEFINE_TEST(the_searchs_allocations_leave_leak_checks_enabled) {
  expect_status(77,
                UNSYMBOLIZED "./static -seed=1 -print_funcs=0 --property=leaks_late -runs=30000");
  expect_output("detected memory leaks");
  expect_no_output("disabled leak detection");
  expect_no_output("Done 30000 runs");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(every_linker_redirects_integer_and_string_hooks),
      TEST(a_shared_library_named_after_the_flags_reports_comparisons),
      TEST(the_hooks_are_linked_when_only_a_shared_library_compares),
      TEST(the_value_profile_distinguishes_comparison_sites),
      TEST(the_searchs_allocations_leave_leak_checks_enabled),
  };
  return cmocka_run_group_tests(tests, build_objects, leave_temporary_directory);
}
