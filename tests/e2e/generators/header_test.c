#include "programs.h"

#define STRICT " -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror "
#define INCLUDE " $(pkg-config --cflags gnaw-test) "

DEFINE_TEST(the_header_has_no_warning_in_old_and_new_standards) {
  expect_status(
      0,
      "for compiler in gcc $CLANG; do"
      "  for standard in c{99,11,23} c++{11,17,26}; do"
      "    echo $compiler $standard;"
      "    $compiler -std=$standard -x ${standard%%%%[0-9]*} -fsyntax-only" STRICT INCLUDE PROGRAMS
      "{every_macro,operands}.c || exit;"
      "  done; "
      "done");
}

DEFINE_TEST(operands_compare_by_value) {
  static const char *const compilers[] = {
      "gcc -std=c99",
      "gcc -std=c23 -O2 -ffast-math",
      "$CLANG -std=c99 -O1",
      "$CLANG -std=c23 -O2 -ffast-math",
      "g++ -x c++ -std=c++11",
      "g++ -x c++ -std=c++26 -O1 -ffast-math",
      "$CLANG --driver-mode=g++ -x c++ -std=c++26 -O1 -fsanitize=address",
  };
  if (build_is_sanitized()) skip();
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(compilers); i++) {
    expect_status(0, "%s -w " PROGRAMS "operands.c -o operands" WITH_GNAW_TEST "&& ./operands",
                  compilers[i]);
    /* Each expected failure is that of a check, and not a crash. */
    assert_int_equal(count_output(": check failed at"), count_output("Minimal case"));
  }
}

DEFINE_TEST(other_operands_do_not_compile) {
  static const struct {
    const char *compiler, *statement, *advice;
  } errors[] = {
      {"gcc -x c -std=c99", "struct { int x; } s = {0}; GNAW_CHECK_EQ(s, s)", "use GNAW_CHECK(a"},
      {"gcc -x c", "unsigned _BitInt(129) x = 0; GNAW_CHECK_EQ(x, 0)", "use GNAW_CHECK(a"},
      {"gcc -x c", "GNAW_CHECK_EQ(1.5DD, 1.5DD)", "use GNAW_CHECK(a"},
      {"gcc -x c", "GNAW_CHECK_NE(1.5F128, 1.5)", "use GNAW_CHECK(a"},
      {"$CLANG -x c", "double _Complex z = 0; GNAW_CHECK_EQ(z, z)", "use GNAW_CHECK(a"},
      {"gcc -x c", "double _Complex z = 0; GNAW_CHECK_NEAR(z, z, 1)", "convert the operand"},
      {"$CLANG -x c", "int a[1], b[1]; GNAW_CHECK_NE(a, b)", "or use GNAW_CHECK_MEM"},
      {"gcc -x c", "char *a = 0; unsigned char *b = 0; GNAW_CHECK_NE(a, b)", "cast both"},
      {"gcc -x c", "char *a = 0; GNAW_CHECK_NE(a, L\"a\")", "cast both"},
      {"gcc -x c", "int *f(int *), x; GNAW_CHECK_IDEMPOTENT(f, &x)", "needs numbers or strings"},
      {"g++ -x c++", "struct s { operator double() const; }; GNAW_CHECK_EQ(s(), s())",
       "use GNAW_CHECK(a"},
      {"$CLANG -x c++", "struct s { int x; }; GNAW_CHECK_EQ(&s::x, &s::x)", "use GNAW_CHECK(a"},
      {"$CLANG -x c++", "_BitInt(200) x = 0; GNAW_CHECK_EQ(x, x)", "use GNAW_CHECK(a"},
      {"$CLANG -x c++", "int a[1], b[1]; GNAW_CHECK_NE(a, b)", "or use GNAW_CHECK_MEM"},
      {"g++ -x c++", "GNAW_CHECK_NE(\"a\", L\"a\")", "cast both"},
  };
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(errors); i++) {
    expect_status(0,
                  "echo '#include <gnaw.h>\n#include <stdio.h>\nGNAW_PROPERTY(p) { %s; }' |"
                  "%s -fsyntax-only" INCLUDE "- 2>&1 | grep -m1 error:",
                  errors[i].statement, errors[i].compiler);
    expect_output(errors[i].advice);
  }
}

DEFINE_TEST(every_macro_works_in_c_and_cxx) {
  build_program("as_c", "every_macro", "-O2 -std=c99" STRICT WRAP_ALLOCATIONS);
  expect_status(0, "./as_c");
  expect_status(0, "$CXX $CFLAGS -x c++ -std=c++11" STRICT PROGRAMS
                   "every_macro.c -o as_cxx" WITH_GNAW_TEST WRAP_ALLOCATIONS " && ./as_cxx");
}

static int compile_statement(const char *compiler, const char *statement) {
  return run("echo '#include <gnaw.h>\n#include <stdio.h>\nvoid two(long, long);\n"
             "GNAW_PROPERTY(p) { %s; }' | %s -x c -fsyntax-only" STRICT INCLUDE "-",
             statement, compiler);
}

DEFINE_TEST(gcc_warns_of_two_draws_in_one_call) {
  static const char *const draws[] = {"gnaw_int(\"b\", 0, 1)", "gnaw_int8(\"b\", 0, 1)",
                                      "(long)GNAW_CHOICE(\"b\", \"x\")",
                                      "GNAW_ENUM(\"b\", int, 1, 2)", "gnaw_date(\"b\", 0, 0)"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(draws); i++) {
    char call[100] = "two(gnaw_bool(\"a\"), ";
    strncat(strncat(call, draws[i], 60), ")", 2);
    assert_int_equal(compile_statement("gcc", call), 1);
    expect_output("gnaw_one_draw_per_statement_");
  }
  assert_int_equal(compile_statement("gcc", "two(0, gnaw_int(\"a\", 0, gnaw_int(\"b\", 0, 9)))"),
                   0);
  assert_int_equal(compile_statement("gcc", "GNAW_CHECK_EQ(gnaw_bool(\"a\"), gnaw_bool(\"b\"))"),
                   0);
}

DEFINE_TEST(type_errors_do_not_compile) {
  static const char *const statements[] = {
      "int *number = 0; GNAW_DEFER(fclose, number)", "GNAW_FAIL(\"%s\", 1)",
      "const gnaw_action *table = 0; GNAW_STEPS(\"s\", 0, 1, table, 0, 0)",
      "} GNAW_PROPERTY(q, .case_count = 1) {"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(statements); i++) {
    assert_int_equal(compile_statement("gcc", statements[i]), 1);
    assert_int_equal(compile_statement("$CLANG", statements[i]), 1);
  }
  assert_int_equal(compile_statement("$CLANG", "GNAW_DEFER(fclose, stdin)"), 0);
}

DEFINE_TEST(the_manual_has_every_public_name) {
  expect_status(
      0, "names=$(grep -owE '(gnaw|GNAW)_\\w*[^_[:punct:] ]' \"$PREFIX\"/include/gnaw.h);"
         "test $(wc -l <<< \"$names\") -gt 100 || exit;"
         "for name in $(sort -u <<< \"$names\" | grep -vxE 'GNAW_H|gnaw_macros|gnaw_checks'); do"
         "  grep -qw $name \"$SOURCE\"/docs/api.md || echo missing $name;"
         "done");
  expect_no_output("missing");
}

DEFINE_TEST(constants_may_have_digit_separators) {
  write_text("flags.c", "#include <gnaw.h>\n"
                        "GNAW_PROPERTY(p) {\n"
                        "  GNAW_CHECK_NE(GNAW_DRAW_FLAGS(\"flags\", 0xa'00, u8',', 1), 0xa01);\n"
                        "}\n");
  build_test_program("flags", "-std=c23 flags.c");
  expect_status(1, "./flags");
  expect_output("flag: \"0xa'00\"");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_header_has_no_warning_in_old_and_new_standards),
      cmocka_unit_test(operands_compare_by_value),
      cmocka_unit_test(other_operands_do_not_compile),
      cmocka_unit_test(every_macro_works_in_c_and_cxx),
      cmocka_unit_test(gcc_warns_of_two_draws_in_one_call),
      cmocka_unit_test(type_errors_do_not_compile),
      cmocka_unit_test(the_manual_has_every_public_name),
      cmocka_unit_test(constants_may_have_digit_separators),
  };
  return cmocka_run_group_tests(tests, enter_temporary_directory, leave_temporary_directory);
}
