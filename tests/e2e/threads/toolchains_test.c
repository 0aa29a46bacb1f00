/* gnaw-threads with each compiler and build system, with C++, with ASan and in a fuzz program. */
#include "build_threads.h"

#define DROP_IN " \"$PREFIX\"/share/gnaw/drop-in"

/* ./gcc has ASan's runtime, and ./clang has the drop-in's copy of the library. */
static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run("gcc -O0 -g -c $(pkg-config --cflags gnaw-threads)" THREAD_FIXTURE("faulty.c")
                 FAULTY_STACK "&& gcc -fsanitize=address *.o -o gcc "
                              "$(pkg-config --libs gnaw-threads gnaw-test)") ||
         run("CCC_OVERRIDE_OPTIONS='#+-O0' make -f" DROP_IN "/gnaw.mk CC=$CLANG "
             "build/gnaw_threads.o") ||
         run("$CLANG -std=gnu23 -O2 -g -I" DROP_IN
             " @\"$PREFIX\"/share/gnaw/drop-in/threads.flags" THREAD_FIXTURE("faulty.c")
                 FAULTY_STACK "build/gnaw_threads.o -o clang" WITH_GNAW_TEST);
}

DEFINE_TEST(a_case_replays_under_another_compiler) {
  expect_status(1, WITHOUT_SOURCE_LINES
                "./clang --property=stack_is_linearizable --seed=1 --no-shrink");
  expect_status(1, WITHOUT_SOURCE_LINES "./gcc corpus/*/*.case");
  expect_output("FAIL stack_is_linearizable");
}

DEFINE_TEST(a_weak_exchange_fails_alike_under_each_compiler) {
  static const char *const names[] = {"weak_exchange_fails", "weak_exchange_builtin_fails"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    expect_status(1, WITHOUT_SOURCE_LINES "./clang --property=%s --seed=1", names[i]);
    expect_status(1, WITHOUT_SOURCE_LINES "./gcc corpus/%s/*.case", names[i]);
    expect_output("fails spuriously in atomic compare_exchange");
  }
  expect_status(0, "./clang --property=strong_exchange_succeeds --exhaustive");
}

DEFINE_TEST(a_race_in_a_string_function_is_found) {
  expect_status(1, WITHOUT_SOURCE_LINES "./gcc --property=race_in_memcpy --cases=1");
  expect_output("FAIL race_in_memcpy: data-race");
  expect_status(1, WITHOUT_SOURCE_LINES "./clang --property=race_in_strcpy --cases=1");
  expect_output("FAIL race_in_strcpy: data-race");
}

DEFINE_TEST(gcc_with_asan_reports_a_heap_error) {
  expect_status(1, WITHOUT_SOURCE_LINES "./gcc --property=heap_overflow --cases=1");
  expect_output("heap-buffer-overflow");
}

DEFINE_TEST(msan_causes_no_race_and_asan_is_not_called_directly) {
  expect_status(0, BUILD_WITH_THREADS("$CLANG -fsanitize=memory", "msan",
                                      SOURCE_PATH("properties/lock_free_stack/*.c")));
  expect_status(0, "./msan --seed=1 --cases=300");
  expect_status(1, "readelf -rW \"$PREFIX\"/lib/libgnaw-threads.a | grep 'PLT32.*__asan'");
}

DEFINE_TEST(the_standard_library_of_cxx_passes) {
  expect_status(0, BUILD_WITH_THREADS("$CXX", "cxx", THREAD_FIXTURE("standard_library.cc")));
  expect_status(0, "./cxx --seed=1");
}

DEFINE_TEST(a_cmake_project_is_bundled_for_oss_fuzz_with_asan) {
  expect_status(0, "export CC=$CLANG CXX=${CLANG/clang/clang++} OUT=$PWD/out "
                   "CFLAGS=-fsanitize=address,fuzzer-no-link LIB_FUZZING_ENGINE=-fsanitize=fuzzer; "
                   "cmake -G Ninja -B project -DGNAW_OSS_FUZZ=ON -DCMAKE_PREFIX_PATH=\"$PREFIX\" "
                   "-DSTACK_DIRECTORY=\"$SOURCE\"/properties/lock_free_stack" THREAD_FIXTURE(
                       "project") "&& ninja -C project gnaw-bundle");
  expect_status(1, "nm -DU project/libstack.so | grep __tsan");
  check(run(UNSYMBOLIZED "out/stack_is_linearizable_fuzzer -runs=200000 -seed=1") != 0, "a crash",
        "");
  check(count_output("are linearizable") + count_output("is not ordered") > 0, "the failure", "");
  expect_status(1, WITHOUT_SOURCE_LINES "./clang --property=stack_is_linearizable crash-*");
}

DEFINE_TEST(a_shared_library_is_scheduled) {
  expect_status(0, "$CC -g -shared -fPIC $(pkg-config --cflags gnaw-threads)" SOURCE_PATH(
                       "tests/bench/threads/classic_bugs.c") "-o libbugs.so");
  expect_status(0,
                BUILD_WITH_THREADS("$CC", "shared",
                                   SOURCE_PATH("tests/bench/threads/properties.c") "./libbugs.so"));
  expect_status(1, "./shared --property=lost_update --seed=1");
  expect_output("atomic load in increment");
}

DEFINE_TEST(a_program_without_instrumentation_is_inconclusive) {
  expect_status(3, "$CC $(pkg-config --cflags gnaw-test)" SOURCE_PATH(
                       "tests/bench/threads/ten_steps.c") "$(pkg-config --libs gnaw-threads "
                                                          "gnaw-test) && ./a.out");
  expect_output("no code is compiled with the flags of gnaw-threads");
}

DEFINE_TEST(the_manual_example_prints_its_output) {
  expect_status(0, "mkdir manual && cd manual && python3" SOURCE_PATH("tests/docs/run_examples.py")
                       SOURCE_PATH("docs/threads.md"));
  expect_output("ran: ./props");
}

int main() {
  const struct CMUnitTest tests[] = {TEST(a_case_replays_under_another_compiler),
                                     TEST(a_weak_exchange_fails_alike_under_each_compiler),
                                     TEST(a_race_in_a_string_function_is_found),
                                     TEST(gcc_with_asan_reports_a_heap_error),
                                     TEST(msan_causes_no_race_and_asan_is_not_called_directly),
                                     TEST(the_standard_library_of_cxx_passes),
                                     TEST(a_cmake_project_is_bundled_for_oss_fuzz_with_asan),
                                     TEST(a_shared_library_is_scheduled),
                                     TEST(a_program_without_instrumentation_is_inconclusive),
                                     TEST(the_manual_example_prints_its_output)};
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
