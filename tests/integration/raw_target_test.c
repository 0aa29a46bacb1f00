/* An LLVMFuzzerTestOneInput harness links unchanged, and keeps its flat corpus. */
#include "smoke.h"

#define MINIMAL_CASE "data: \"[key!?]\"\n"

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("cp" INTEGRATION_FILE("raw_harness.c") ". && " COMPILE_TEST(
             "raw_harness.c -o replay") "&& " COMPILE_FUZZ("raw_harness.c -o fuzz"));
}

DEFINE_TEST(flat_corpus_is_replayed_and_shrunk_without_libfuzzer) {
  expect_status(0, "mkdir flat && echo one > flat/a && echo 22 > flat/b && "
                   "./replay --corpus=flat --cases=0");
  expect_output("2 replayed");
  expect_status(1, "echo 'before [key!?] after' > flat/c && ./replay --corpus=flat --cases=0");
  expect_output(MINIMAL_CASE);
  expect_output("raw_harness.c:");
  expect_status(0, "./replay --export=data flat/*.case | cmp - <(printf '[key!?]')");
  expect_status(128 + 6, "./replay flat/c");
}

DEFINE_TEST(supervised_fuzzing_uses_its_mutator_and_initializer) {
  expect_status(1, "./fuzz --seed=1 --cases=100000");
  expect_output(MINIMAL_CASE);
  expect_status(77, UNSYMBOLIZED "./fuzz corpus/*.case");
}

DEFINE_TEST(unsupervised_fuzzing_uses_its_mutator) {
  expect_status(77, UNSYMBOLIZED "./fuzz -seed=1 -runs=100000 -exact_artifact_path=found");
  expect_output("Custom");
  expect_status(0, "grep -aF '[key!?]' found");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(flat_corpus_is_replayed_and_shrunk_without_libfuzzer),
      cmocka_unit_test(supervised_fuzzing_uses_its_mutator_and_initializer),
      cmocka_unit_test(unsupervised_fuzzing_uses_its_mutator),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
