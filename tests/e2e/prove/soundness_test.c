/* What `gnaw prove` proves, and what it must not. */
#include "build.h"

#define PROGRAM(name) SOURCE_PATH("tests/e2e/prove/programs/" name ".c")
#define COMPARE_VERDICTS "python3" SOURCE_PATH("tests/e2e/prove/compare_verdicts.py")

DEFINE_TEST(true_properties_are_proved_and_pass_natively) {
  expect_status(0, "gnaw prove" PROGRAM("true_properties"));
  assert_int_equal(count_output("PROVED"), 12);
  expect_output("branches_are_merged: no failure on 1 path,");
  build_test_program("true_properties", "-O0" PROGRAM("true_properties"));
  expect_status(0, "./true_properties --cases=2000");
}

DEFINE_TEST(each_unprovable_property_has_the_verdict_in_its_name) {
  expect_status(1, UNSYMBOLIZED "gnaw prove --json=results.json" PROGRAM("unprovable_properties"));
  expect_output("unprovable_properties.c:68: no model for function getenv");
  expect_status(0, "jq -c '.properties[] | [.name, .proof.verdict] | "
                   "select((.[0] | split(\"_\")[0] | ascii_upcase) == .[1])' results.json");
  assert_int_equal(count_output("\n"), 26);
}

DEFINE_TEST(own_definition_replaces_a_builtin) {
  write_text("own.c",
             "#include <gnaw.h>\n"
             "void *memmove(void *to, const void *from, size_t size) {\n"
             "  for (size_t i = 0; i < size; i++) ((char *)to)[i] = ((const char *)from)[i];\n"
             "  return to;\n}\n"
             "GNAW_PROPERTY(moves) {\n  char text[] = \"abcd\";\n"
             "  memmove(text + 1, text, gnaw_size(\"size\", 2, 3));\n"
             "  GNAW_CHECK(text[2] == 'b');\n}\n");
  check(run("gnaw prove own.c") != 0, "a nonzero exit status", "");
  expect_no_output("PROVED");
  expect_output(" moves: ");
}

DEFINE_TEST(generated_properties_have_the_verdicts_of_enumeration) {
  expect_status(0, COMPARE_VERDICTS "1 1 16");
  expect_output(" FAIL");
  expect_output(" PROVED");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(true_properties_are_proved_and_pass_natively),
      TEST(each_unprovable_property_has_the_verdict_in_its_name),
      TEST(own_definition_replaces_a_builtin),
      TEST(generated_properties_have_the_verdicts_of_enumeration),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
