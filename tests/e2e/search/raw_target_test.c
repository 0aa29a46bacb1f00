/* gnaw's search drives an unchanged libFuzzer harness, and libFuzzer's flags keep their meaning. */
#include "build.h"

#define HARNESS " -w " SOURCE_PATH("tests/e2e/search/programs/raw_target.c")
#define FUZZ UNSYMBOLIZED "./fuzz -print_funcs=0 "

static int build_harness(void **state) {
  return enter_temporary_directory(state) || run(COMPILE_FUZZ(HARNESS) "-o fuzz");
}

static const char *const planted_bugs[] = {"linear", "checksum", "folded", "keyword", "nested"};

DEFINE_TEST(an_unsupervised_run_finds_every_planted_bug) {
  for (size_t i = 0; i < sizeof planted_bugs / sizeof *planted_bugs; i++)
    for (int seed = 1; seed <= 3; seed++) {
      expect_status(77, "TARGET=%s " FUZZ "-seed=%d -runs=1000000", planted_bugs[i], seed);
      expect_output("planted bug");
    }
}

DEFINE_TEST(a_supervised_run_finds_every_planted_bug) {
  for (size_t i = 0; i < sizeof planted_bugs / sizeof *planted_bugs; i++) {
    expect_status(1, "rm -rf corpus .gnaw; TARGET=%s ./fuzz --seed=1 --cases=1000000 --no-shrink",
                  planted_bugs[i]);
    expect_output("planted bug");
  }
}

DEFINE_TEST(a_library_loaded_with_dlopen_guides_the_search) {
  expect_status(
      0, "$CLANG $CFLAGS -O1 -DPLUGIN -fPIC -shared -fsanitize=fuzzer-no-link -o plugin.so" HARNESS
         "$(pkg-config --variable=shared_library_flags gnaw-fuzz)");
  expect_status(77, "TARGET=./plugin.so " FUZZ "-seed=1 -runs=50000");
  expect_output("planted bug");
}

DEFINE_TEST(max_len_and_only_ascii_bound_every_input) {
  expect_status(0, "TARGET=limits " FUZZ "-seed=1 -runs=30000 -max_len=24 -only_ascii=1");
  expect_status(77, "TARGET=limits " FUZZ "-seed=1 -runs=30000 -max_len=25 -only_ascii=1");
  expect_status(77, "TARGET=limits " FUZZ "-seed=1 -runs=30000 -max_len=24");
}

DEFINE_TEST(a_rejected_input_is_never_saved) {
  expect_status(0, "mkdir corpus && TARGET=reject " FUZZ "-seed=1 -runs=30000 corpus");
  expect_status(0, "test $(ls corpus | wc -l) -gt 5 && ! head -qc1 corpus/* | grep -q x");
}

DEFINE_TEST(a_merge_keeps_the_coverage_of_the_saved_corpus) {
  expect_status(0, "mkdir -p corpus/found corpus/merged && export TARGET=count && "
                   "get_coverage() { grep -Po 'DONE +cov: \\K\\d+'; } && "
                   "found=$(" FUZZ "-seed=1 -runs=20000 corpus/found |& get_coverage) && " FUZZ
                   "-merge=1 corpus/merged corpus/found && "
                   "test $found = $(" FUZZ "-runs=0 corpus/merged |& get_coverage)");
}

DEFINE_TEST(fork_mode_finds_a_planted_bug) {
  expect_status(77, "TARGET=checksum " FUZZ "-seed=1 -fork=1 -max_total_time=60");
  expect_output("planted bug");
}

DEFINE_TEST(the_same_seed_saves_the_same_corpus) {
  expect_status(0, "for name in a b; do mkdir -p corpus/$name && TARGET=count " FUZZ
                   "-seed=7 -runs=20000 -reload=0 corpus/$name; done && diff -r corpus/a corpus/b");
}

DEFINE_TEST(a_harness_with_its_own_mutator_gets_only_its_mutants) {
  build_fuzz_program("own", "-DOWN_MUTATOR" HARNESS);
  expect_status(0, "mkdir corpus && TARGET=limits ./own -seed=1 -runs=5000 corpus");
  expect_status(0, "test $(ls corpus | wc -l) -gt 2 && test -z \"$(cat corpus/* | tr -d m)\"");
}

DEFINE_TEST(centipede_is_told_to_use_its_own_mutator) {
  expect_status(0, "$CLANG $CFLAGS -o centipede" HARNESS SOURCE_PATH(
                       "tests/e2e/search/programs/centipede.c") WITH_GNAW_FUZZ "&& ./centipede");
}

int main() {
  const struct CMUnitTest tests[] = {
      TEST(an_unsupervised_run_finds_every_planted_bug),
      TEST(a_supervised_run_finds_every_planted_bug),
      TEST(a_library_loaded_with_dlopen_guides_the_search),
      TEST(max_len_and_only_ascii_bound_every_input),
      TEST(a_rejected_input_is_never_saved),
      TEST(a_merge_keeps_the_coverage_of_the_saved_corpus),
      TEST(fork_mode_finds_a_planted_bug),
      TEST(the_same_seed_saves_the_same_corpus),
      TEST(a_harness_with_its_own_mutator_gets_only_its_mutants),
      TEST(centipede_is_told_to_use_its_own_mutator),
  };
  return cmocka_run_group_tests(tests, build_harness, leave_temporary_directory);
}
