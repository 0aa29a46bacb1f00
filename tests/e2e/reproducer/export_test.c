/* --reproducer for each kind of failure, source layout and recorded statement. */
#include "reproducer.h"

/* `values` is case text without its header. */
static void export_case(int status, const char *program, const char *property, const char *values) {
  write_text("values", values);
  expect_status(
      status,
      "rm -f repro.c; { echo '# gnaw case v1 %s'; cat values; } >input.case; " UNSYMBOLIZED
      "./%s --reproducer=repro.c input.case",
      property, program);
}

static void expect_failure_until_fixed(const char *flags, const char *message) {
  expect_status(0, "$CC %s" REPRODUCER_FLAGS, flags);
  check(run(UNSYMBOLIZED "./repro") != 0, "a failure", "");
  expect_output(message);
  expect_status(0, "FIXED=1 ./repro");
}

static int build_programs(void **state) {
  return enter_temporary_directory(state) ||
         run(COMPILE_TEST(
             "-O0 -o failures -fsanitize=address,undefined" PROGRAM_PATH("failures.c"))) ||
         run(COMPILE_TEST(
             "-O0 -o statements -Wall -Wextra -Wpedantic -Werror" PROGRAM_PATH("statements.c")));
}

DEFINE_TEST(each_kind_of_failure_is_reproduced) {
  static const struct {
    const char *property, *values, *flags, *message;
  } failures[] = {
      {"overreads", "", "-fsanitize=address", "heap-buffer-overflow"},
      {"overflows", "", "-fsanitize=undefined", "signed integer overflow"},
      {"leaks", "", "-fsanitize=address", "9 byte(s) leaked"},
      {"hangs", "", "", "did not end in time"},
      {"exits", "", "", "exited before the case had ended"},
      {"exits_directly", "", "", "ended before the case had"},
      {"fails_in_child", "", "", "!has_bug()"},
      {"has_witness", "", "", "a witness of has_bug()"},
      {"needs_earlier_case", "x: 9\n# gnaw case v1 needs_earlier_case\nx: 1\n", "", "total < 10"},
      {"changes_bounds", "index: 2\n", "", "left:  2"},
  };
  for (size_t i = 0; i < sizeof failures / sizeof *failures; i++) {
    export_case(0, "failures", failures[i].property, failures[i].values);
    expect_no_output("note:");
    expect_failure_until_fixed(failures[i].flags, failures[i].message);
  }
  expect_output("note: from 'index' on, this run differs from the recording");
}

DEFINE_TEST(a_missing_sanitizer_is_inconclusive) {
  export_case(0, "failures", "overreads", "");
  expect_status(2, "$CC" REPRODUCER_FLAGS "&& ./repro");
  expect_output("compile everything with -fsanitize=address");
}

DEFINE_TEST(what_cannot_be_reproduced_is_refused) {
  static const char *const refusals[][2] = {{"crashes_in_child", "the crash of a child"},
                                            {"discards", "is discarded"},
                                            {"uses_threads", "cannot replace gnaw_run_threads"}};
  for (size_t i = 0; i < sizeof refusals / sizeof *refusals; i++) {
    export_case(2, "failures", refusals[i][0], "");
    expect_output(refusals[i][1]);
    expect_status(1, "test -e repro.c");
  }
}

DEFINE_TEST(a_passing_input_is_exported_with_a_note) {
  export_case(0, "failures", "changes_bounds", "index: 1\n");
  expect_output("note: input.case passes in this program");
}

DEFINE_TEST(recorded_statements_have_literal_arguments) {
  export_case(0, "statements", "records_literals",
              "total: -1.5 text: \"<b>*/?\?/\\\"\\\\\\377\" bytes: \"\\000\\001\" "
              "number: -9223372036854775808");
  expect_status(0, "sed -n '/^GNAW_PROPERTY/,/^}/p' repro.c");
  expect_output("  __auto_type box_1 = open_box(0);\n"
                "  __auto_type box_2 = open_box(-1.5);\n"
                "  box_2->total = -0.5;\n"
                "  void *bytes_3 = repro_copy(\"\\000\\001\", 2);\n"
                "  GNAW_CHECK(fill_box(box_2, REPRO_STRING(\"<b>*/?\\?/\\\"\\\\\\377\"), bytes_3, "
                "(-9223372036854775807 - 1)) == 11);\n}");
  expect_failure_until_fixed("-std=c99 -Wno-unused-variable", "== 11");
}

DEFINE_TEST(statements_that_would_not_fail_are_not_used) {
  static const char *const reasons[][2] = {
      {"uses_unrecorded_object", "box has no literal"},
      {"draws_in_statement", "a value is drawn"},
      {"computes_in_statement", "number is part of an expression"},
      {"compares_unsigned_value", "limit is part of an expression"},
      {"compares_unsigned_int", "limit is part of an expression"},
      {"compares_float_value", "rounded is part of an expression"},
      {"compares_string_addresses", "text is part of an expression"},
      {"fails_outside_statement", "does not fail in a recorded statement"}};
  for (size_t i = 0; i < sizeof reasons / sizeof *reasons; i++) {
    export_case(0, "statements", reasons[i][0], "");
    expect_output(reasons[i][1]);
  }
  expect_failure_until_fixed("", "getenv(\"FIXED\")");
}

/* The sources have a byte-order mark, CRLF and bytes that are not text, and are compiled from
 * another directory by relative paths. */
DEFINE_TEST(a_project_of_several_files_becomes_one) {
  if (run("gnaw derive --help") != 0) skip();
  expect_status(
      0,
      "mkdir -p build/generated bin && cp -r" PROGRAM_PATH(
          "") "source && "
              "for file in source/*.in; do mv $file ${file%%.in}; done && "
              "sed -i '1s/^/\\xef\\xbb\\xbf/; 1s/main/\\x00\\xff/; s/$/\\r/' source/project.c && "
              "cd build && gnaw derive ../source/include/shape.h shape "
              "--output=generated/shape_draws.h && " COMPILE_TEST(
                  "-O0 -DSHAPE_BUG -Igenerated -I../source/include ../source/helpers.c "
                  "../source/project.c -o ../bin/project"));
  export_case(0, "bin/project", "area_is_not_negative", "shape { width: 7 height: 1 }");
  expect_status(1, "grep -a -e call_missing_function -e 'case v1 unrelated' repro.c");
  expect_status(0, "mv source/include . && mv source moved && rm -r build");
  expect_status(1, "$CC -Iinclude -DSHAPE_BUG" REPRODUCER_FLAGS "&& ./repro");
  expect_output("get_area(&shape) >= 0");
  expect_status(0, "$CLANG -Iinclude" REPRODUCER_FLAGS "&& ./repro");
  export_case(2, "bin/project", "area_is_not_negative", "");
  expect_output("cannot find the source file '../source/helpers.c'");
}

DEFINE_TEST(a_source_that_changed_after_the_build_is_refused) {
  write_text("small.c", "#include <gnaw.h>\nGNAW_PROPERTY(small) { GNAW_CHECK(false); }\n");
  build_test_program("small", "-O0 small.c");
  expect_status(0, "touch -d '1 hour' small.c");
  export_case(2, "small", "small", "");
  expect_output("small.c' is newer than this program");
}

DEFINE_TEST(a_raw_harness_needs_no_source) {
  write_text("harness.c",
             "#include <stdlib.h>\n#include <string.h>\n"
             "static int is_ready;\n"
             "int LLVMFuzzerInitialize(int *c, char ***v) { is_ready = 1; return 0; }\n"
             "int LLVMFuzzerTestOneInput(const char *data, size_t size) {\n"
             "  if (getenv(\"FIXED\") || !is_ready) return 0;\n"
             "  if (size == 6 && !memcmp(data, \"?\\?/\\0\\\"\\377\", 6)) *(char *)data = 0;\n"
             "  return 0;\n"
             "}\n");
  build_fuzz_program("raw", "-O0 harness.c");
  expect_status(0, "$CC -c harness.c && rm harness.c repro.c; printf '?\?/\\0\"\\377' >input && "
                   "./raw --reproducer=repro.c input");
  expect_failure_until_fixed("-std=c99 harness.o", "input.data, original");
}

DEFINE_TEST(the_examples_of_the_manual_print_their_output) {
  expect_status(0, "mkdir manual && cd manual && python3" SOURCE_PATH("tests/docs/run_examples.py")
                       SOURCE_PATH("docs/reproducers.md"));
  check(count_output("ran:") == 9, "nine commands", "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(each_kind_of_failure_is_reproduced),
      TEST(a_missing_sanitizer_is_inconclusive),
      TEST(what_cannot_be_reproduced_is_refused),
      TEST(a_passing_input_is_exported_with_a_note),
      TEST(recorded_statements_have_literal_arguments),
      TEST(statements_that_would_not_fail_are_not_used),
      TEST(a_project_of_several_files_becomes_one),
      TEST(a_source_that_changed_after_the_build_is_refused),
      TEST(a_raw_harness_needs_no_source),
      TEST(the_examples_of_the_manual_print_their_output),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
