/* The man page and the table of flags agree with the programs' --help. */
#include "build.h"

#define FLAGS_IN(command) "<(" command " | grep -oP -- '(?<![\\w-])--[a-z][a-z-]*' | sort -u)"

static int render_pages(void **state) {
  return enter_temporary_directory(state) ||
         run("sed 's/\\\\-/-/g' \"$PREFIX\"/share/man/man1/gnaw.1 > page && " COMPILE_TEST(
             "-o props" SOURCE_PATH("properties/queue/*.c")));
}

DEFINE_TEST(page_has_each_command_and_its_flags) {
  expect_status(0,
                "diff <(gnaw --help | grep -oP '^  \\K\\w+') <(grep -oP '^.SS gnaw \\K.*' page)");
  expect_status(
      0, "for name in init coverage bundle; do diff " FLAGS_IN("gnaw $name --help") " " FLAGS_IN(
             "sed -n \"/^.SS gnaw $name/,/^.S/p\" page") " || exit; done");
}

DEFINE_TEST(page_is_well_formed_and_its_examples_work) {
  expect_status(0, "groff -man -ww -z \"$PREFIX\"/share/man/man1/gnaw.1");
  assert_string_equal(output(), "");
  expect_status(
      0, "sed -n '/^#include/,/^}/p' page > example.c && " COMPILE_TEST("example.c -o example"));
  expect_status(1, "./example");
  expect_status(0, "grep -oP '^.BI? \"?\\./props.* \\K--[a-z-]+' page > used && "
                   "! grep -vxFf " FLAGS_IN("./props --help") " used");
}

DEFINE_TEST(every_flag_of_the_programs_is_described) {
  expect_status(0, "diff " FLAGS_IN("./props --help") " " FLAGS_IN(
                       "cat \"$PREFIX\"/share/doc/gnaw/flags.md"));
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(page_has_each_command_and_its_flags),
      cmocka_unit_test(page_is_well_formed_and_its_examples_work),
      cmocka_unit_test(every_flag_of_the_programs_is_described),
  };
  return cmocka_run_group_tests(tests, render_pages, leave_temporary_directory);
}
