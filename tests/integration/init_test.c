/* gnaw init, and the OSS-Fuzz build of what it writes, checked by OSS-Fuzz's rules. */
#include "smoke.h"

#define WRITE_CMAKE_PROJECT                                                                        \
  "printf '%%s\\n' 'cmake_minimum_required(VERSION 3.29)' 'project(user C)' 'enable_testing()' "   \
  "'add_subdirectory(properties)' > CMakeLists.txt"

/* Runs the project's build.sh with the compiler and, where installed, the CMake of OSS-Fuzz. */
static void build_for_oss_fuzz(const char *project, const char *sanitizer, const char *flags) {
  expect_status(0,
                UNOPTIMIZED
                "rm -rf out work; export CC=$CLANG CXX=${CLANG/clang/clang++} "
                "OUT=$PWD/out WORK=$PWD/work LIB_FUZZING_ENGINE=-fsanitize=fuzzer SANITIZER=%s "
                "CFLAGS='%s' CXXFLAGS='%s' PATH=${OLDEST_CMAKE:+${OLDEST_CMAKE%%/*}:}$PATH; "
                "cd %s && bash -eu .clusterfuzzlite/build.sh",
                sanitizer, flags, flags, project);
}

/* Targets are regular ELF files that start in another directory, and call only their sanitizer. */
static void expect_valid_build(const char *expected_targets, const char *other_sanitizers) {
  expect_status(0, "rm -rf moved && mv out moved && cd moved && "
                   "echo [$(find . -perm /111 ! -type d -printf '%%y:%%P\\n' | LC_ALL=C sort)]");
  expect_output(expected_targets);
  expect_status(0,
                "cd moved && for target in *_fuzzer; do file $target | grep ELF && "
                "grep -q LLVMFuzzerTestOneInput $target && "
                "./$target -- -rss_limit_mb=2560 -timeout=25 -seed=1337 -runs=4 > ../log 2>&1 && "
                "grep 'Done 4 runs' ../log || { cat ../log; exit 1; }; done");
  expect_status(0, "objdump -d --no-show-raw-insn $(ls moved/*_fuzzer | head -1) | "
                   "grep 'call.*<__.*san' > calls");
  expect_status(1, "grep -E '<__(%s)' calls", other_sanitizers);
}

static const char first_target[] = "[f:printed_numbers_parse_back_fuzzer]";

static int initialize_make_project(void **state) {
  return enter_temporary_directory(state) || run("mkdir make && gnaw init make");
}

#define MAKE UNOPTIMIZED "make -C make/properties CC=$CLANG "

DEFINE_TEST(makefile_builds_both_programs) {
  expect_status(0, MAKE "test fuzz ARGS=--cases=100");
  assert_int_equal(count_output("PASS printed_numbers_parse_back"), 2);
}

DEFINE_TEST(makefile_builds_a_raw_harness) {
  expect_status(
      2, "cp" INTEGRATION_FILE("raw_harness.c") ". && " MAKE
                                                "fuzz ARGS=--seed=1 SOURCES=../../raw_harness.c");
  expect_output("data: \"[key!?]\"");
  expect_status(0, "rm -r make/corpus");
}

DEFINE_TEST(annotation_path_is_relative_to_the_workspace) {
  write_text("make/properties/failing.c",
             "#include <gnaw.h>\nGNAW_PROPERTY(fails) { GNAW_CHECK(gnaw_bool(\"x\")); }\n");
  expect_status(0, "export GITHUB_ACTIONS=true GITHUB_WORKSPACE=$PWD/make; " MAKE
                   "test SOURCES=failing.c; rm -r make/corpus make/properties/failing.c");
  expect_output("::error file=properties/failing.c,");
}

DEFINE_TEST(makefile_bundles_under_ubsan) {
  build_for_oss_fuzz("make", "undefined",
                     "-fsanitize=undefined,unsigned-integer-overflow,fuzzer-no-link");
  expect_valid_build(first_target, "asan|msan");
  expect_status(0, "test $(grep -c __ubsan calls) -ge 168");
  /* Instrumenting gnaw would add thousands of counters. */
  expect_status(0, "test $(grep -Po 'Loaded 1 modules +\\(\\K\\d+' log) -lt 100");
}

DEFINE_TEST(makefile_bundles_under_msan) {
  build_for_oss_fuzz("make", "memory", "-fsanitize=memory,fuzzer-no-link");
  expect_valid_build(first_target, "asan");
  expect_status(0, "moved/*_fuzzer -seed=1 -runs=2000 && moved/*_fuzzer --cases=2000");
}

DEFINE_TEST(makefile_bundles_for_coverage) {
  build_for_oss_fuzz("make", "coverage", "-fprofile-instr-generate -fcoverage-mapping");
  expect_status(0,
                "mkdir seeds merged && echo 1 > seeds/one && LLVM_PROFILE_FILE=%%1m.profraw "
                "out/*_fuzzer -merge=1 -timeout=100 merged seeds && "
                "$($CLANG -print-prog-name=llvm-profdata) merge *.profraw -o profile && "
                "$($CLANG -print-prog-name=llvm-cov) report out/*_fuzzer -instr-profile=profile");
  expect_output("first.c");
  expect_no_output("gnaw.c");
}

DEFINE_TEST(cmake_project_gets_a_target_for_each_property) {
  expect_status(0, "mkdir -p cmake/{properties,corpus/holds} && cd cmake && " WRITE_CMAKE_PROJECT
                   " && sed -i '2a option(BUILD_TESTING \"\" OFF)' CMakeLists.txt && "
                   "cp" INTEGRATION_FILE("bundled.c") "properties/first.c && gnaw init");
  expect_output("kept     properties/first.c");
  write_text("cmake/corpus/holds/seed.case", "# gnaw case v1 holds\nword: \"abc\"\n");
  build_for_oss_fuzz("cmake", "address", "-fsanitize=address,fuzzer-no-link");
  expect_valid_build("[f:counts_runs_fuzzer f:holds_fuzzer]", "msan");
  expect_status(0, "unzip -p moved/holds_fuzzer_seed_corpus.zip seed.case");
  expect_output("word: \"abc\"\n");
  expect_status(77, UNSYMBOLIZED "moved/counts_runs_fuzzer -seed=1 -runs=2000");
  expect_output("Test unit written to");
}

DEFINE_TEST(cmake_project_adds_nothing_without_testing_or_linux) {
  expect_status(0, "mkdir off && cd off && " WRITE_CMAKE_PROJECT " && gnaw init");
  const char *flags[] = {"-DBUILD_TESTING=OFF", "-DCMAKE_SYSTEM_NAME=FreeBSD"};
  for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
    expect_status(0, "cd off && cmake -B build%zu -G Ninja %s && ninja -C build%zu", i, flags[i],
                  i);
    expect_output("no work to do");
  }
}

DEFINE_TEST(properties_directory_configures_alone) {
  expect_status(0, "mkdir alone && cd alone && touch CMakeLists.txt && gnaw init && "
                   "cmake -S properties -B build -G Ninja && ninja -C build -n properties");
  expect_no_output("Warning");
}

DEFINE_TEST(installed_gnaw_replaces_the_copy_with_make) {
  expect_status(0, "mkdir installed_make && cd installed_make && gnaw init --installed && "
                   "test \"$(ls -A)\" = properties && test ! -e properties/gnaw && "
                   "make -C properties test fuzz ARGS=--cases=100");
  assert_int_equal(count_output("PASS printed_numbers_parse_back"), 2);
  expect_no_output("gnaw.c");
}

DEFINE_TEST(installed_gnaw_replaces_the_copy_with_cmake) {
  expect_status(0, "mkdir installed_cmake && cd installed_cmake && " WRITE_CMAKE_PROJECT
                   " && gnaw init --installed && test ! -e properties/gnaw && "
                   "cmake -B build -G Ninja && ninja -C build && ctest --test-dir build");
  expect_output("properties.printed_numbers_parse_back");
}

DEFINE_TEST(workflows_can_be_omitted) {
  expect_status(0, "mkdir local && gnaw init local --no-workflows > /dev/null && ls -A local && "
                   "test -f local/properties/gnaw/gnaw.c");
  assert_string_equal(output(), "properties\n");
}

DEFINE_TEST(dockerfile_uses_the_repository_name) {
  expect_status(0,
                "git init -q clone && git -C clone remote add origin git@example.com:a/lib.c.git "
                "&& gnaw init clone && cat clone/.clusterfuzzlite/Dockerfile");
  expect_output("COPY . $SRC/lib.c\nWORKDIR $SRC/lib.c\n");
  expect_status(0, "mkdir 'a & b' && gnaw init 'a & b' && cat 'a & b'/.clusterfuzzlite/Dockerfile");
  expect_output("WORKDIR $SRC/a-b\n");
}

#define IN_WORKFLOWS "cd make/.github/workflows && "

/* The name of a corpus artifact does not include the sanitizer. */
DEFINE_TEST(workflow_that_uploads_corpora_has_one_job) {
  expect_status(0, IN_WORKFLOWS "cat $(grep -lE 'mode: (batch|prune)' *)");
  assert_int_equal(count_output("run_fuzzers@"), 2);
  assert_int_equal(count_output("\nconcurrency: fuzz-corpus"), 2);
  expect_no_output("matrix");
}

DEFINE_TEST(each_push_uploads_a_build) {
  expect_status(0, IN_WORKFLOWS "cat $(grep -lx '  push:' *)");
  expect_output("sanitizer: [address, undefined]");
  expect_output("upload-build: true");
}

DEFINE_TEST(existing_files_are_not_changed) {
  expect_status(0, "mkdir again && cd again && gnaw init && "
                   "find . -type f -exec sh -c 'echo mine | tee \"$@\"' sh {} + && "
                   "ln -sf ../elsewhere properties/first.c && rm properties/gnaw/gnaw.h");
  expect_status(0, "gnaw init again && test ! -e again/elsewhere");
  expect_no_output("created");
  expect_output("properties/gnaw/, which differs from this gnaw");
  expect_status(1, "grep -rvx mine again");
}

DEFINE_TEST(usage_errors_are_named) {
  expect_status(2, "gnaw init missing");
  expect_output("no such directory: missing");
  expect_status(2, "gnaw init make --no-workflow");
  expect_output("unknown flag --no-workflow;");
}

DEFINE_TEST(gnaw_fuzzes_itself_with_the_generated_files) {
  expect_status(0, "mkdir gnaw && cd gnaw && touch CMakeLists.txt && gnaw init && "
                   "for file in .clusterfuzzlite/* .github/workflows/*; do "
                   "diff -I 'RUN ' $file \"$SOURCE\"/$file || exit; done");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(makefile_builds_both_programs),
      cmocka_unit_test(makefile_builds_a_raw_harness),
      cmocka_unit_test(annotation_path_is_relative_to_the_workspace),
      cmocka_unit_test(makefile_bundles_under_ubsan),
      cmocka_unit_test(makefile_bundles_under_msan),
      cmocka_unit_test(makefile_bundles_for_coverage),
      cmocka_unit_test(cmake_project_gets_a_target_for_each_property),
      cmocka_unit_test(cmake_project_adds_nothing_without_testing_or_linux),
      cmocka_unit_test(properties_directory_configures_alone),
      cmocka_unit_test(installed_gnaw_replaces_the_copy_with_make),
      cmocka_unit_test(installed_gnaw_replaces_the_copy_with_cmake),
      cmocka_unit_test(workflows_can_be_omitted),
      cmocka_unit_test(dockerfile_uses_the_repository_name),
      cmocka_unit_test(workflow_that_uploads_corpora_has_one_job),
      cmocka_unit_test(each_push_uploads_a_build),
      cmocka_unit_test(existing_files_are_not_changed),
      cmocka_unit_test(usage_errors_are_named),
      cmocka_unit_test(gnaw_fuzzes_itself_with_the_generated_files),
  };
  return cmocka_run_group_tests(tests, initialize_make_project, leave_temporary_directory);
}
