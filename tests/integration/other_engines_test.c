/* The fuzz library under engines other than libFuzzer. */
#include "smoke.h"

#define ABORTED (128 + 6)

DEFINE_TEST(afl_finds_a_bug_that_the_test_program_shrinks) {
  expect_status(0, "afl-clang-fast -O1 -fsanitize=fuzzer " QUEUE_SOURCES WITH_GNAW_FUZZ
                   "-o afl && ./afl --list");
  expect_output("queue_keeps_order");
  expect_status(0, "mkdir in && head -c 16 /dev/zero > in/seed && AFL_NO_UI=1 AFL_SKIP_CPUFREQ=1 "
                   "AFL_NO_AFFINITY=1 AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES=1 "
                   "AFL_BENCH_UNTIL_CRASH=1 afl-fuzz -s 1 -V 100 -i in -o out -- ./afl");
  expect_status(
      1, COMPILE_TEST(QUEUE_SOURCES) "&& "
                                     "./a.out --shrink=$(ls out/default/crashes/id* | head -1)");
  expect_output("capacity: 1\n");
}

static void expect_engine_contract(const char *engine_flags) {
  const char *link_orders[] = {"targets.o" WITH_GNAW_FUZZ "engine.a",
                               "engine.a targets.o" WITH_GNAW_FUZZ};
  expect_status(0,
                "$CC %s -c" INTEGRATION_FILE(
                    "{strict_engine,targets}.c") "$(pkg-config --cflags gnaw-fuzz)"
                                                 " && ar rcs engine.a strict_engine.o",
                engine_flags);
  for (size_t i = 0; i < sizeof link_orders / sizeof *link_orders; i++) {
    expect_status(0, "$CC %s -o holds && cp holds two_checks && ./holds", link_orders[i]);
    expect_no_output("gnaw");
    expect_status(ABORTED, "./two_checks");
    expect_status(0, "./holds --list-targets");
    assert_string_equal(output(), "holds\n");
  }
}

DEFINE_TEST(library_meets_honggfuzz_contract) { expect_engine_contract(""); }

DEFINE_TEST(library_meets_centipede_contract) { expect_engine_contract("-DCENTIPEDE"); }

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(afl_finds_a_bug_that_the_test_program_shrinks),
      cmocka_unit_test(library_meets_honggfuzz_contract),
      cmocka_unit_test(library_meets_centipede_contract),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
