/* Runs a test in an empty temporary directory, and reads and writes files there. */
#ifndef TESTS_UNIT_CORPUS_TEMPORARY_FILES_H
#define TESTS_UNIT_CORPUS_TEMPORARY_FILES_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

int enter_test_directory(void **state);
int remove_test_directory(void **state);
#define TEST_IN_DIRECTORY(test)                                                                    \
  cmocka_unit_test_setup_teardown(test, enter_test_directory, remove_test_directory)

/* Creates the missing parent directories too. */
void write_test_file(const char *path, const char *content);

/* The result is valid until the next call. */
const char *read_test_file(const char *path);

#endif
