/* What the installed libraries export and need. */
#include "build.h"

/* libFuzzer, the sanitizers and the linker fix the names of their hooks. */
#define ALLOWED_NAMES                                                                              \
  "'^(gnaw_|main$|LLVMFuzzer|__wrap_|__sanitizer_|__ubsan_report_error$|_*(odr_)?asan_)'"

DEFINE_TEST(external_names_start_with_gnaw) {
  expect_status(0, "nm -gjU \"$PREFIX\"/lib/libgnaw-{test,fuzz}.a | grep -v -e : -e '^$' > names");
  expect_status(0, "grep -x gnaw_main names");
  expect_status(1, "grep -vE " ALLOWED_NAMES " names");
  expect_status(1, "grep '^gnaw_property_[a-z]' names");
}

DEFINE_TEST(libraries_need_only_libc) {
  if (build_is_sanitized()) skip();
  expect_status(0, "$CC -Wl,--whole-archive \"$PREFIX\"/lib/libgnaw-test.a -Wl,--no-whole-archive "
                   "$(pkg-config --libs gnaw-test) && objdump -p a.out | grep NEEDED > needed");
  expect_status(1, "grep -vE 'lib(c|dl|pthread)\\.so|ld-linux' needed");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(external_names_start_with_gnaw),
      cmocka_unit_test(libraries_need_only_libc),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
