/* Builds programs against the installed gnaw, as a user would, and checks the cases they save. */
#ifndef TESTS_SUPPORT_BUILD_H
#define TESTS_SUPPORT_BUILD_H

#include "shell.h"

/* Shell words, with spaces around them. `path` is relative to the repository, and may be a glob. */
#define SOURCE_PATH(path) " \"$SOURCE\"/" path " "
#define FIXTURE(name) SOURCE_PATH("tests/e2e/fixtures/" name ".c")
#define WITH_GNAW_TEST " $(pkg-config --cflags --libs gnaw-test) "
#define WITH_GNAW_FUZZ " $(pkg-config --cflags --libs gnaw-fuzz) "
#define SANITIZER_FLAGS " -fsanitize=address,undefined -fno-sanitize-recover=all "
#define WRAP_ALLOCATIONS " -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc "

/* A command prefix. Symbolizing one stack takes longer than the rest of a short run. */
#define UNSYMBOLIZED "ASAN_OPTIONS=symbolize=0 UBSAN_OPTIONS=symbolize=0 MSAN_OPTIONS=symbolize=0 "

/* Commands that compile `arguments` (sources, flags and libraries) to ./a.out. lld links a fuzz
 * program three times as fast; tests/docs and tests/integration also use the default linker. */
#define COMPILE_TEST(arguments) "$CC $CFLAGS -g -O1 " arguments WITH_GNAW_TEST
#define COMPILE_FUZZ(arguments)                                                                    \
  "$CLANG $CFLAGS -g -O1 -fsanitize=fuzzer -fuse-ld=lld " arguments WITH_GNAW_FUZZ
#define TEST_PROGRAM(name, flags) COMPILE_TEST(flags FIXTURE(name))
#define FUZZ_PROGRAM(name, flags) COMPILE_FUZZ(flags FIXTURE(name))

/* Build ./`program`, or fail the test. `arguments` is a printf format; both are string literals. */
#define build_test_program(program, arguments, ...)                                                \
  expect_status(0, COMPILE_TEST(arguments) "-o " program __VA_OPT__(, ) __VA_ARGS__)
#define build_fuzz_program(program, arguments, ...)                                                \
  expect_status(0, COMPILE_FUZZ(arguments) "-o " program __VA_OPT__(, ) __VA_ARGS__)

/* The one case in `directory`, on one line and without comments, must equal `expected_values`. */
void expect_saved_case(const char *directory, const char *expected_values);

/* `property` of ./`program` must fail from an empty corpus, and shrink to `expected_values`. The
 * case stays in found/`property`. */
void expect_minimal_case(const char *program, const char *property, const char *expected_values);

/* A test's setup function: removes the corpus and artifacts of earlier tests. */
int remove_corpus(void **state);

#define DEFINE_TEST(name) static void name(void **)
#define TEST(name) cmocka_unit_test_setup(name, remove_corpus)

#endif
