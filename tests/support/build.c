#include "build.h"

#include <string.h>

void expect_saved_case(const char *directory, const char *expected_values) {
  expect_status(0, "sed -E 's/(^| )#.*//' %s/*.case | tr -s ' \\n' ' ' | sed 's/^ //; s/ $//'",
                directory);
  check(strcmp(output(), expected_values) == 0, "exactly", expected_values);
}

void expect_minimal_case(const char *program, const char *property, const char *expected_values) {
  expect_status(1, "rm -rf found .gnaw && mkdir found && ./%s --property=%s --corpus=found",
                program, property);
  expect_saved_case("found/*", expected_values);
}

int remove_corpus(void **) { return run("rm -rf corpus .gnaw crash-* leak-*"); }
