/* Runs check_structure.py on gnaw's source, and on small trees that each break one rule. */
#include "build.h"

#define CHECK_STRUCTURE "python3" SOURCE_PATH("tests/structure/check_structure.py")
#define CHECK_TREE CHECK_STRUCTURE "--repository=. --layers=layers.txt"

static int create_tree(void **) {
  write_text("layers.txt", "low:\nmiddle: low\nhigh: middle\nnarrow: middle/open.h # comment\n");
  return run("rm -rf runtime && mkdir -p runtime/{low,middle,high,narrow} && "
             "touch runtime/{low/low,middle/{open,closed},high/high}.h");
}

DEFINE_TEST(source_follows_the_rules) { expect_status(0, CHECK_STRUCTURE); }

DEFINE_TEST(examples_include_no_internal_header) {
  expect_status(1, "cd \"$SOURCE\" && grep -rnE \"#include \\\"($(find runtime harness "
                   "-mindepth 1 -maxdepth 1 -type d -printf '%%f|')runtime|harness)/\" properties");
}

DEFINE_TEST(indirect_dependency_is_allowed) {
  write_text("runtime/high/high.c", "#include \"high.h\"\n#include \"low/low.h\"\n");
  write_text("runtime/narrow/narrow.c", "#include \"middle/open.h\"\n");
  expect_status(0, CHECK_TREE);
}

DEFINE_TEST(include_of_a_higher_layer_is_rejected) {
  write_text("runtime/low/low.c", "/* a\n */\n#include \"../high/high.h\"\n");
  expect_status(1, CHECK_TREE);
  expect_output("runtime/low/low.c:3: layer low may not include high/high.h");
}

DEFINE_TEST(allowed_header_does_not_allow_its_directory) {
  write_text("runtime/narrow/narrow.c", "#include \"middle/closed.h\"\n");
  expect_status(1, CHECK_TREE);
  expect_output("may not include middle/closed.h");
}

DEFINE_TEST(unlisted_directory_is_rejected) {
  expect_status(1, "mkdir runtime/new && touch runtime/new/new.c && " CHECK_TREE);
  expect_output("runtime/new/new.c: its directory has no row");
}

DEFINE_TEST(cycle_through_source_files_is_rejected) {
  write_text("runtime/middle/open.c", "#include \"middle/closed.h\"\n");
  write_text("runtime/middle/closed.c", "#include \"middle/open.h\"\n");
  expect_status(1, CHECK_TREE);
  assert_int_equal(count_output("include cycle: runtime/middle/"), 1);
}

DEFINE_TEST(duplicate_tag_is_rejected) {
  write_text("runtime/low/low.c", "enum kind : unsigned char { A };\n/* struct node { */\n");
  write_text("runtime/high/high.c", "struct kind {\n  int a;\n};\nstruct node {};\n");
  expect_status(1, CHECK_TREE);
  expect_output("duplicate tag kind");
  expect_no_output("duplicate tag node");
}

DEFINE_TEST(declaration_in_another_header_is_rejected) {
  write_text("runtime/low/low.h", "[[nodiscard]] int get_count(int a,\n    int b);\n");
  write_text("runtime/low/count.c", "int get_count(int a, int b) { return a + b; }\n");
  expect_status(1, CHECK_TREE);
  expect_output("runtime/low/count.c: declare its functions in its own header");
}

int main() {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(source_follows_the_rules),
      cmocka_unit_test(examples_include_no_internal_header),
      cmocka_unit_test_setup(indirect_dependency_is_allowed, create_tree),
      cmocka_unit_test_setup(include_of_a_higher_layer_is_rejected, create_tree),
      cmocka_unit_test_setup(allowed_header_does_not_allow_its_directory, create_tree),
      cmocka_unit_test_setup(unlisted_directory_is_rejected, create_tree),
      cmocka_unit_test_setup(cycle_through_source_files_is_rejected, create_tree),
      cmocka_unit_test_setup(duplicate_tag_is_rejected, create_tree),
      cmocka_unit_test_setup(declaration_in_another_header_is_rejected, create_tree),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
