/* The benchmark driver builds and reports, and the workloads have no bugs but the planted ones.
 * No assertion depends on time. */
#include "build.h"

#define BENCH                                                                                      \
  "CFLAGS= python3 -B" SOURCE_PATH("tests/bench/run") "--build=b --clang=\"$CLANG\" --seeds=1 "    \
                                                      "--seconds=60 --prefix=\"$PREFIX\" "
#define WORKLOAD_PATH(path) SOURCE_PATH("tests/bench/workloads/" path)

DEFINE_TEST(compares_two_installations_with_the_provider) {
  expect_status(0, BENCH "--prefix=other=\"$PREFIX\" workloads --match=queue_spill");
  expect_output("| queue_spill ");
  expect_output("| gnaw, s | other, s | provider, s |");
  expect_no_output("> 60");
}

DEFINE_TEST(etna_has_only_the_planted_bugs) {
  expect_status(0, BENCH "etna --only-gnaw --match=bst/union_appends/valid");
  expect_output(" 1/1 ");
  expect_status(0, "etna=b/programs/gnaw/etna; "
                   "for task in $($etna | grep -E 'wrong_side|keeps_value|leaf|_root'); do "
                   "FIXED=1 WORKLOAD=$task $etna -seed=1 -runs=5000 -print_funcs=0 || exit; done");
  expect_output("Done 5000 runs");
}

DEFINE_TEST(fixed_logic_workloads_pass) {
  expect_status(0, "$CC $CFLAGS -c $(pkg-config --cflags gnaw-test)" WORKLOAD_PATH("properties.c")
                       WORKLOAD_PATH("selected.c"));
  expect_status(
      0,
      "for source in" WORKLOAD_PATH("logic_*/*.c") "; do %s || exit; "
                                                   "./a.out | while read -r name type; do "
                                                   "WORKLOAD=$name ./a.out --property=$type "
                                                   "--cases=1000 || exit; done || exit; done",
      COMPILE_TEST("-O0 -DIS_FIXED=1 \"$source\" properties.o selected.o"));
  expect_output("PASS");
}

DEFINE_TEST(varied_workloads_compile) {
  expect_status(0, "$CLANG -fsyntax-only" WORKLOAD_PATH("varied/*.c"));
}

DEFINE_TEST(counts_the_minima_of_a_shrinking_challenge) {
  expect_status(0, BENCH "shrinking --only-gnaw --match=reverse");
  expect_output("| reverse ");
  expect_output(" 10/10 ");
}

DEFINE_TEST(counts_edges_after_an_input_that_crashes) {
  write_text("harness.c", "#include <stdlib.h>\n"
                          "static volatile int sink;\n"
                          "int LLVMFuzzerTestOneInput(const char *data, size_t size) {\n"
                          "  if (data[0] == 'x') abort();\n"
                          "  if (data[0] == 'b') sink = 1;\n"
                          "  return 0;\n"
                          "}\n");
  expect_status(0, "$CLANG -O0 -fsanitize=fuzzer-no-link -c harness.c && $CC -std=gnu23 "
                   "harness.o" SOURCE_PATH("tests/bench/parsers/count_edges.c") "-o count_edges");
  expect_status(0, "mkdir inputs; echo a >inputs/0; echo x >inputs/1; echo a >inputs/2; "
                   "echo b >inputs/3; counts=($(./count_edges inputs 4)); echo ${counts[*]}; "
                   "((${#counts[*]} == 4 && counts[0] > 0 && counts[2] == counts[0] && "
                   "counts[3] > counts[2]))");
}

DEFINE_TEST(records_a_corpus_file_that_the_fuzzer_deletes) {
  write_text("record.py", "import time\n"
                          "from pathlib import Path\n"
                          "from driver.corpus_recorder import record_corpus\n"
                          "with record_corpus(Path('found'), Path('recorded')):\n"
                          "    Path('found').mkdir()\n"
                          "    for name in 'first', 'second':\n"
                          "        Path('found', name).write_text(name)\n"
                          "        while not Path('recorded', name).exists():\n"
                          "            time.sleep(0.01)\n"
                          "        Path('found', name).unlink()\n");
  expect_status(0, "PYTHONPATH=\"$SOURCE\"/tests/bench timeout 60 python3 -B record.py && "
                   "cat recorded/*");
  expect_output("firstsecond");
}

DEFINE_TEST(rejects_an_unknown_suite) {
  expect_status(2, BENCH "unknown");
  expect_output("invalid choice: 'unknown'");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(compares_two_installations_with_the_provider),
      TEST(etna_has_only_the_planted_bugs),
      TEST(fixed_logic_workloads_pass),
      TEST(varied_workloads_compile),
      TEST(counts_the_minima_of_a_shrinking_challenge),
      TEST(counts_edges_after_an_input_that_crashes),
      TEST(records_a_corpus_file_that_the_fuzzer_deletes),
      TEST(rejects_an_unknown_suite),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
