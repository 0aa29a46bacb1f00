/* A reproducer's draws and checks behave as gnaw's do. */
#include "reproducer.h"

#define WRAP_ALL WRAP_ALLOCATIONS " -Wl,--wrap=strdup "

static void expect_equal_digests(const char *compiler, int seed) {
  expect_status(1, "./draws --sample=1 --seed=%d >sample.case; ./draws sample.case >expected",
                seed);
  expect_status(0, "./draws --reproducer=repro.c sample.case && %s" REPRODUCER_FLAGS, compiler);
  expect_status(1, "./repro 2>actual");
  expect_status(0, "cat actual; grep -f <(grep -om1 'digest [0-9a-f]\\{16\\}' expected) actual");
  expect_no_output("differs from the recording");
  expect_status(0, "FIXED=1 ./repro");
}

DEFINE_TEST(every_draw_gives_its_recorded_value) {
  build_test_program("draws", "-O0 -s" PROGRAM_PATH("draws.c") WRAP_ALL);
  expect_equal_digests("$CC -std=c99 -D_GNU_SOURCE", 1);
  expect_equal_digests("$CLANG -Wpedantic -fsanitize=address,undefined" WRAP_ALL, 2);
}

/* Each check has the same result in ./checks and in the reproducer. */
static void expect_equal_results(const char *compiler) {
  expect_status(0, "%s $CFLAGS" PROGRAM_PATH("checks.c") "-s -o checks" WITH_GNAW_TEST, compiler);
  expect_status(0, ": >empty && CHECK=0 ./checks --reproducer=repro.c empty && %s" REPRODUCER_FLAGS,
                compiler);
  expect_status(0, UNSYMBOLIZED
                "; export ASAN_OPTIONS CHECK; for CHECK in {0..99}; do\n"
                "  ./checks empty &>expected; status=$?; ./repro 2>actual\n"
                "  [ $? = $status ] || { echo check $CHECK; cat expected actual; exit 1; }\n"
                "  echo status $status; ! grep -q 'last check' actual || exit 0\n"
                "done; exit 1");
  check(count_output("status 0") > 20 && count_output("status 1") > 20, "both results", "");
}

DEFINE_TEST(every_check_has_the_same_result_in_c) { expect_equal_results("$CC"); }

DEFINE_TEST(every_check_has_the_same_result_in_cxx) {
  expect_equal_results("$CXX -std=c++11 -x c++");
}

/* A name that is missing here would make --reproducer refuse the properties that use it. */
DEFINE_TEST(the_support_defines_every_public_name_except_those_of_threads) {
  expect_status(
      0, "list_names() { cat \"$@\" | grep -oP '\\b(gnaw|GNAW)_\\w*[^\\W_]\\b' | sort -u; }\n"
         "comm -23 <(list_names <(grep -v '^#include' \"$PREFIX/include/gnaw.h\")) "
         "<(list_names \"$SOURCE\"/harness/commands/reproducer/{embedded/*,replay_support.c}) | "
         "{ ! grep -viE 'thread|operation|linearizable'; }");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(every_draw_gives_its_recorded_value), TEST(every_check_has_the_same_result_in_c),
      TEST(every_check_has_the_same_result_in_cxx),
      TEST(the_support_defines_every_public_name_except_those_of_threads)};
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
