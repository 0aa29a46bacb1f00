/* Grammars in both programs: planted bugs, stale cases, stored bytes and the manual. */
#include "build.h"

#define SENTENCES SOURCE_PATH("tests/e2e/grammar/sentences.c")
#define INTERPRETER SOURCE_PATH("properties/interpreter/*.c") "-DINTERPRETER_BUG"

static int build_sentences(void **state) {
  int status = enter_temporary_directory(state);
  build_test_program("test", SENTENCES);
  return status;
}

static void expect_planted_bugs(const char *program) {
  expect_minimal_case(program, "nested_list", "text: \"(0),0\"");
  expect_minimal_case(program, "crash_with_computed_grammar", "text: \"set a=a+a;\"");
}

DEFINE_TEST(the_test_program_shrinks_planted_bugs) { expect_planted_bugs("test"); }

DEFINE_TEST(the_fuzz_program_shrinks_planted_bugs_and_solves_terminals) {
  if (build_is_sanitized()) skip();
  build_fuzz_program("fuzz", SENTENCES);
  expect_planted_bugs("fuzz");
  expect_minimal_case("fuzz", "compared_number", "text: \"(48151623)\"");
}

DEFINE_TEST(both_programs_find_the_scope_bug) {
  const char *property = "blocks_do_not_change_outer_variables";
  build_test_program("interpreter", INTERPRETER);
  expect_minimal_case("interpreter", property, "block: \"let x=0;x\"");
  if (build_is_sanitized()) return;
  build_fuzz_program("interpreter", INTERPRETER);
  expect_minimal_case("interpreter", property, "block: \"let x=0;x\"");
}

DEFINE_TEST(text_outside_the_language_is_stale_with_its_offset) {
  write_text("edited.case", "# gnaw case v1 antlr\ntext: \"drop a; drop set;\"\n");
  expect_status(2, "./test edited.case");
  expect_output("syntax error at offset 13");
}

DEFINE_TEST(import_keeps_comments_and_spacing) {
  write_text("script.txt", "begin /* c */\n  drop x;\nend\n");
  expect_status(0, "./test --property=antlr --import=text script.txt && "
                   "./test --export=text corpus/antlr/*.case | cmp - script.txt");
}

DEFINE_TEST(an_undefined_rule_is_a_usage_error) {
  expect_status(2, "./test --property=undefined_rule");
  expect_output("line 2: rule 'c' is not defined");
}

DEFINE_TEST(exhaustive_search_samples_sentences) {
  expect_status(0, "./test --property=abnf --exhaustive");
  expect_output("incomplete");
  expect_status(1, "./test --property=nested_list --exhaustive");
}

DEFINE_TEST(stored_bytes_keep_their_meaning) {
  expect_status(0, "set -e; test=$PWD/test; cd \"$SOURCE\"/tests/golden/grammar;"
                   "for bytes in */*.bin; do"
                   "  $test --property=${bytes%%/*} --show=$bytes | diff - ${bytes%%.bin}.case;"
                   "  $test --show=${bytes%%.bin}.case | diff - ${bytes%%.bin}.case;"
                   "done");
}

DEFINE_TEST(the_manual_examples_print_their_output) {
  expect_status(0, "mkdir manual && cd manual && python3 \"$SOURCE/tests/docs/run_examples.py\" "
                   "\"$SOURCE/docs/grammars.md\"");
  expect_output("ran: ./props --property=no_tables");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(the_test_program_shrinks_planted_bugs),
      TEST(the_fuzz_program_shrinks_planted_bugs_and_solves_terminals),
      TEST(both_programs_find_the_scope_bug),
      TEST(text_outside_the_language_is_stale_with_its_offset),
      TEST(import_keeps_comments_and_spacing),
      TEST(an_undefined_rule_is_a_usage_error),
      TEST(exhaustive_search_samples_sentences),
      TEST(stored_bytes_keep_their_meaning),
      TEST(the_manual_examples_print_their_output),
  };
  return cmocka_run_group_tests(tests, build_sentences, leave_temporary_directory);
}
