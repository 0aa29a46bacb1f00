/* The manual's examples print the output that it shows, and its links are valid. */
#include "build.h"

#define RUN_EXAMPLES(page) "python3 \"$SOURCE/tests/docs/run_examples.py\" \"$SOURCE/" page "\""

DEFINE_TEST(readme_examples_print_their_output) {
  expect_status(0, "cp \"$SOURCE\"/properties/queue/queue.[ch] . && "
                   "sed -i '1i #define QUEUE_BUG' queue.c && " RUN_EXAMPLES("README.md"));
  check(count_output("ran:") == 4, "four commands", "");
}

DEFINE_TEST(tutorial_examples_print_their_output) {
  expect_status(0, RUN_EXAMPLES("docs/tutorial.md"));
  expect_output("ran: ./props --cases=0");
}

DEFINE_TEST(links_name_existing_files) {
  expect_status(0, "for page in \"$SOURCE\"/{,docs/}*.md; do\n"
                   "  for link in $(grep -oP '\\]\\(\\K[\\w./-]+(?=[)#])' \"$page\"); do\n"
                   "    ls \"${page%%/*}/$link\" || exit\n"
                   "  done\n"
                   "done");
  expect_output("docs/tutorial.md");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test_setup_teardown(readme_examples_print_their_output, enter_temporary_directory,
                                      leave_temporary_directory),
      cmocka_unit_test_setup_teardown(tutorial_examples_print_their_output,
                                      enter_temporary_directory, leave_temporary_directory),
      cmocka_unit_test_setup_teardown(links_name_existing_files, enter_temporary_directory,
                                      leave_temporary_directory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
