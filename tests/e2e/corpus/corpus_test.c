/* Saved inputs survive changes of their property, and the commands on them lose no data. */
#include "build.h"

static int build_programs(void **state) {
  return enter_temporary_directory(state) || run(TEST_PROGRAM("edits", "-o before")) ||
         run(TEST_PROGRAM("edits", "-DEDITED -o after")) || run(FUZZ_PROGRAM("edits", "-o fuzz"));
}

#define HEADER "# gnaw case v1 three_draws\n"

DEFINE_TEST(golden_files_decode_unchanged) {
  expect_status(
      0, "set -e; cd \"$SOURCE/tests/golden/primitives\"; for bytes in */*.bin; do\n"
         "  \"$OLDPWD/before\" --property=${bytes%%/*} --show=$bytes | diff - ${bytes%%.bin}.case\n"
         "  \"$OLDPWD/before\" --show=${bytes%%.bin}.case | diff - ${bytes%%.bin}.case\n"
         "done");
}

DEFINE_TEST(converted_inputs_replay_with_wider_bounds) {
  expect_status(0, "set -e; mkdir bytes\n"
                   "for i in {1..50}; do seq $i 999 | head -c $((i * 25)) > bytes/$i; done\n"
                   "./before --property=widened --convert=converted bytes\n"
                   "test $(ls converted | wc -l) = 50\n"
                   "./after --show=converted | grep -v '^# file: ' | diff - <(cat converted/*)");
}

DEFINE_TEST(unread_value_is_a_note_and_misspelled_name_is_stale) {
  write_text("a.case", HEADER "a: 2\nb: 3\nc: 4\n");
  expect_status(0, "./after a.case");
  expect_output("a.case:3: 'b' went unread");
  write_text("a.case", HEADER "c: 7\nb: 3\na: 2\n");
  expect_status(1, "./after a.case");
  write_text("a.case", HEADER "a: 2\nb: 3\nd: 4\n");
  expect_status(2, "./before a.case");
  expect_output("a.case:4: stale case: no draw is named 'd'");
  expect_status(2, "mkdir -p corpus/three_draws; cp a.case corpus/three_draws; ./before "
                   "--property=three_draws --cases=0");
}

DEFINE_TEST(saved_case_passes_after_its_bug_is_fixed) {
  expect_status(1, "./before --property=fixed_later");
  expect_status(0, "./after --property=fixed_later --cases=0");
  expect_output("1 replayed");
}

static void expect_stale(const char *text, const char *reason) {
  write_text("bad.case", text);
  expect_status(2, "./before --property=three_draws bad.case");
  expect_output(reason);
}

DEFINE_TEST(invalid_case_is_an_error_with_its_line) {
  expect_stale(HEADER "a: 2\nb: 10\nc: 7\n", "bad.case:3: stale case: 'b' is 10, but");
  expect_stale(HEADER "a: \"2\"\n", "an integer from 1 to 9");
  expect_stale(HEADER "c: 7\na 2\n", "bad.case:3: stale case: expected ':'");
  expect_stale(HEADER "a { b: 1\n", "the case ends");
  expect_stale("# gnaw kase v1 three_draws\na: 2\n", "header");
  expect_stale("", "header");
  expect_stale("# gnaw case v2 three_draws\n", "newer gnaw");
  expect_stale("\xff\xfe#", "UTF-16");
  expect_status(2, "{ echo '" HEADER
                   "'; yes 'a {' | head -n 1000000; } > deep.case; ./before deep.case");
  expect_output("limit of 10000 levels");
}

DEFINE_TEST(case_parses_with_bom_crlf_and_no_break_spaces) {
  write_text(
      "a.case",
      "\xef\xbb\xbf\r\n  # mine\r\n\t#\xc2\xa0gnaw case v1 three_draws \r\n\r\n  a:2,\xc2\xa0"
      "b : 0x3; # three\r\n  c: 4");
  expect_status(0, "cp a.case seed; ./before --show=a.case && ./before --show=seed");
  check(count_output(HEADER "a: 2\nb: 3\nc: 4\n") == 2, "the same case twice", "");
}

DEFINE_TEST(doubles_replay_exactly_in_both_programs) {
  write_text("a.case", "# gnaw case v1 two_reals\na: 1.5\nb: -0.0\n");
  expect_status(1, "./before a.case");
  expect_status(77, "./fuzz a.case");
  expect_status(77, "mkdir seeds; cp a.case seeds; ./fuzz --property=two_reals -runs=0 seeds");
  write_text("a.case", "# gnaw case v1 two_reals\na: 1.5\nb: 11\n");
  expect_status(2, "./fuzz a.case");
  expect_output("a.case:3: stale case: 'b' is 11");
  expect_output("from -10.0 to 10.0");
}

DEFINE_TEST(update_prints_the_changed_lines) {
  expect_status(0, "mkdir -p corpus/three_draws corpus/forgotten");
  write_text("corpus/three_draws/renamed.case", "# gnaw case v1 old_name\na: 2\nb: 3\nd: 4\n");
  write_text("corpus/three_draws/wide.case", HEADER "a: 20\nb: 3\nc: 4\n");
  write_text("corpus/three_draws/fine.case", HEADER "# my comment\na: 2\n");
  expect_status(0, "./before --update");
  expect_output("  - d: 4\n");
  expect_output("  + c: 4\n");
  expect_output("  - a: 20\n  + a: 9\n");
  expect_output("2 of 3 cases updated");
  expect_output("corpus/forgotten matches no property");
  expect_status(0, "grep 'my comment' corpus/three_draws/fine.case && ./before "
                   "--property=three_draws --cases=0");
}

DEFINE_TEST(import_stores_exact_bytes_or_rejects_the_file) {
  expect_status(2, "mkdir files; : > files/empty; printf 'a\\0b' > files/nul; head -c 100K "
                   "/dev/urandom > files/large\n"
                   "head -c 200001 /dev/zero > files/too-large; ./before --property=document "
                   "--import=doc files");
  expect_output("'files/too-large' (200001 bytes) does not fit");
  expect_status(0, "set -e; test $(ls corpus/document | wc -l) = 3\n"
                   "for name in empty nul large; do ./before --export=doc "
                   "corpus/document/$name.case | cmp - files/$name; done");
}

DEFINE_TEST(prune_keeps_cases_failures_and_coverage) {
  expect_status(0, "mkdir -p corpus/branches; cd corpus/branches; for i in 1 2 3; do echo a$i > "
                   "a$i; echo b$i > b$i; done\n"
                   "printf fails > failing; printf '# gnaw case v1 branches\\ndata: \"b\"\\n' | "
                   "tee one.case > two.case");
  expect_status(0, "./fuzz --property=branches --prune && ls corpus/branches | tr -d 0-9 | xargs");
  expect_output("\na failing one.case two.case\n");
  expect_status(0, "test $(ls .gnaw/pruned-inputs/branches | wc -l) = 5");
}

DEFINE_TEST(regression_file_compiles_and_fails) {
  write_text("a.case", "# gnaw case v1 branches\ndata: \"?\\?/\\\"\\\\\"\n");
  expect_status(0, "./before --regression=regression.c a.case && " TEST_PROGRAM(
                       "edits", "-std=c99 -Wall -Wpedantic -Werror regression.c -o embedded"));
  expect_status(1, "./embedded --property=branches --cases=0");
  expect_output("regression.c:");
}

DEFINE_TEST(write_error_leaves_no_partial_file) {
  expect_status(1, "(ulimit -f 0; exec ./before --property=three_draws) | cat; exit $PIPESTATUS");
  expect_output("could not be saved");
  expect_output("\nc: 7\n");
  expect_status(0, "test -z \"$(find corpus -type f)\"");
}

DEFINE_TEST(concurrent_runs_save_one_case) {
  expect_status(
      0, "for i in 1 2 3 4; do ./before --property=three_draws --seed=$((i / 2)) & done; wait");
  check(count_output("\nc: 7\n") == 4, "four reports", "");
  expect_status(0, "test $(ls -A corpus/three_draws | wc -l) = 1");
}

static void expect_file(const char *path, const char *expected) {
  expect_status(0, "cat %s", path);
  assert_string_equal(output(), expected);
}

/* Saves `text` in the corpus of `property`, which must then be updated to `expected` and be left
 * alone by a second update. With `expected` nullptr, the file must be rejected and unchanged. */
static void expect_update(const char *property, const char *text, const char *expected) {
  expect_status(0, "rm -rf corpus; mkdir -p corpus/%s; ln -sfn corpus/%s saved", property,
                property);
  write_text("saved/a.case", text);
  expect_status(expected ? 0 : 2, "./before --update");
  expect_output(expected ? "1 of 1 cases updated" : "cannot be updated automatically");
  expect_file("saved/a.case", expected ? expected : text);
  if (!expected) return;
  expect_status(0, "./before --update");
  expect_output("0 of 1 cases updated");
}

#define CASE_OF(property) "# gnaw case v1 " property "\n"

DEFINE_TEST(update_preserves_comments_spelling_and_unread_values) {
  expect_update(
      "three_draws",
      "# ticket 7\r\n# gnaw case v1 old\r\na: 20 # why\r\nb: 0x3\r\nc: 4 extra: 1\r\n",
      "# ticket 7\r\n# gnaw case v1 three_draws\r\na: 9 # why\r\nb: 0x3\r\nc: 4 extra: 1\r\n");
}

DEFINE_TEST(update_preserves_values_and_cases_after_a_failure) {
  expect_update("fails_at_maximum",
                CASE_OF("fails_at_maximum") "width: 20\nheight: 77\n" CASE_OF(
                    "fails_at_maximum") "width: 3\nheight: 555\n",
                CASE_OF("fails_at_maximum") "width: 10\nheight: 77\n" CASE_OF(
                    "fails_at_maximum") "width: 3\nheight: 100\n");
}

DEFINE_TEST(update_renames_within_one_group_before_applying_bounds) {
  expect_update("two_groups",
                CASE_OF("two_groups") "source { size: 11 index: 7 }\ntarget { size: 22 }\n",
                CASE_OF("two_groups") "source { length: 11 index: 7 }\ntarget { size: 22 }\n");
  expect_update("two_groups", CASE_OF("two_groups") "from { n: 11 i: 7 }\nto { size: 222 }\n",
                CASE_OF("two_groups") "source { length: 11 index: 7 }\ntarget { size: 100 }\n");
}

DEFINE_TEST(update_renames_in_every_list_element) {
  expect_update("queue", CASE_OF("queue") "steps: [{ op: \"pop_front\" }, { op: \"push\" }]\n",
                CASE_OF("queue") "steps: [{ action: \"pop_front\" }, { action: \"push\" }]\n");
}

DEFINE_TEST(update_renames_a_draw_whose_default_is_discarded) {
  expect_update("discards_zero", CASE_OF("discards_zero") "old: 4\nsecond: 5\n",
                CASE_OF("discards_zero") "first: 4\nsecond: 5\n");
}

DEFINE_TEST(update_keeps_truncated_strings_and_lists_as_comments) {
  expect_update(
      "queue",
      CASE_OF(
          "queue") "steps: [{ }, { }, { action: \"a\" },\n{ action: \"b\" }] name: \"abcdef\"\n",
      CASE_OF("queue") "steps: [{ }, { }, # past the maximum: { action: \"a\" },\n"
                       "# { action: \"b\" }\n] name: \"abc\"  # was: \"abcdef\"\n");
}

DEFINE_TEST(update_raises_lists_and_negative_numbers_to_their_minimum) {
  expect_update("queue", CASE_OF("queue") "steps: [] count: -5\n",
                CASE_OF("queue") "steps: [ { } ] count: 2\n");
}

DEFINE_TEST(update_rejects_a_case_where_it_would_have_to_guess) {
  expect_update("queue", CASE_OF("queue") "steps: [{ action: \"pop\" }] count: 99\n", nullptr);
  expect_update("three_draws", HEADER "a: \"2\"\n", nullptr);
  expect_update("three_draws", HEADER "a: 2\nx: 3\n", nullptr);
  expect_update("three_draws", HEADER "a: 2\nb: 3\ntimeout: 5000\n", nullptr);
  expect_update("three_draws", HEADER "a: 20\n" HEADER "a 2\n", nullptr);
  expect_update("three_draws", CASE_OF("two_reals") "a: 2\nb: 3\n", nullptr);
  expect_update("discards_zero", CASE_OF("discards_zero") "second: 5\n", nullptr);
  expect_update("discards_zero", CASE_OF("discards_zero") "first: 0\nsecond: 5\n", nullptr);
}

DEFINE_TEST(update_does_not_write_through_a_symbolic_link) {
  write_text("outside.case", HEADER "a: 20\n");
  expect_status(2, "mkdir -p corpus/three_draws; ln -s ../../outside.case corpus/three_draws\n"
                   "./before --update");
  expect_output("symbolic link");
  expect_file("outside.case", HEADER "a: 20\n");
}

DEFINE_TEST(discarded_predecessor_is_not_stale) {
  write_text("a.case", CASE_OF("discards_zero") "first: 0\n" CASE_OF(
                           "discards_zero") "first: 1\nsecond: 9\n");
  expect_status(1, "./before a.case");
}

DEFINE_TEST(convert_and_regression_preserve_the_text_of_a_case) {
  static const char text[] = CASE_OF("fails_at_maximum") "width: 10 # why\nheight: 77\n" CASE_OF(
      "fails_at_maximum") "width: 3\n";
  write_text("a.case", text);
  expect_status(0, "./before --convert=corpus a.case");
  expect_file("corpus/a.case", text);
  expect_status(0, "./before --regression=preserved.c a.case && cat preserved.c");
  expect_output("# why");
  expect_output("height: 77");
  expect_output("width: 3");
}

DEFINE_TEST(regression_does_not_overwrite_source) {
  write_text("a.case", HEADER "c: 7\n");
  write_text("source.c", "int main(void) {}\n");
  expect_status(2, "./before --regression=source.c a.case");
  expect_output("'source.c' is not overwritten");
  expect_file("source.c", "int main(void) {}\n");
}

DEFINE_TEST(show_prints_each_file_of_a_directory) {
  expect_status(0, "mkdir -p corpus/inner; printf '\\3' > corpus/inner/raw");
  write_text("corpus/a.case", HEADER "c: 7\n" HEADER "b: 2\n");
  expect_status(0, "./before --property=three_draws --show=corpus");
  assert_string_equal(output(),
                      "# file: corpus/a.case\n" HEADER "a: 1\nb: 1\nc: 7\n\n" HEADER
                      "a: 1\nb: 2\nc: 1\n# file: corpus/inner/raw\n" HEADER "a: 3\nb: 1\nc: 1\n");
}

DEFINE_TEST(prune_keeps_the_targets_of_symbolic_links) {
  expect_status(0,
                "set -e; mkdir -p corpus/branches corpus/other samples\n"
                "for i in 1 2 3; do echo a$i > samples/$i; echo a$i > corpus/branches/v$i; done\n"
                "ln -s ../../samples corpus/branches; ln -s v1 corpus/branches/latest\n"
                "ln -s ../branches/v2 corpus/other\n"
                "./fuzz --property=branches --prune; echo corpus/branches/* samples/*");
  expect_output("corpus/branches/latest corpus/branches/samples corpus/branches/v1 "
                "corpus/branches/v2 samples/1 samples/2 samples/3\n");
}

DEFINE_TEST(prune_deletes_only_files_that_libfuzzer_wrote) {
  expect_status(0, "set -e; mkdir -p .gnaw/branches; cd .gnaw/branches\n"
                   "echo a > $(printf %%040d 1); echo a2 > $(printf %%040d 2)\n"
                   "echo a33 > notes; echo a44 > crash-1; cd ../..\n"
                   "./fuzz --property=branches --prune; grep -r a .gnaw");
  expect_output("removed 3 of 4 files");
  expect_output(".gnaw/pruned-inputs/branches/notes:a33\n");
  expect_output(".gnaw/branches/crash-1:a44\n");
  expect_no_output("00000");
}

DEFINE_TEST(prune_uses_tmpdir_with_any_name) {
  expect_status(0, "mkdir -p corpus/branches 'a b;c'; echo a | tee corpus/branches/{1,2}");
  expect_status(2, "TMPDIR=$PWD/missing ./fuzz --property=branches --prune");
  expect_output("/missing");
  expect_status(0, "TMPDIR=\"$PWD/a b;c\" ./fuzz --property=branches --prune && rmdir 'a b;c'");
  expect_output("removed 1 of 2 files");
}

DEFINE_TEST(damaged_case_under_another_name_does_not_pass) {
  write_text("plain.txt", HEADER "c: 7\n");
  expect_status(
      0, "{ echo '```'; cat plain.txt; } > fenced.txt; sed 's/^/06:00 /' plain.txt > log.txt\n"
         "iconv -t UTF-16 plain.txt > utf16.txt; sed 's/:/ =/' plain.txt > syntax.txt");
  static const char *const names[] = {"fenced.txt", "log.txt", "utf16.txt", "syntax.txt"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    expect_status(2, "./before --property=three_draws %s", names[i]);
    expect_output("stale case");
    expect_status(2, "./fuzz --property=three_draws %s", names[i]);
    expect_output("stale case");
    expect_status(2,
                  "rm -rf corpus; mkdir -p corpus/three_draws; cp %s corpus/three_draws\n"
                  "./before --property=three_draws --cases=0",
                  names[i]);
    expect_output("stale case");
  }
}

DEFINE_TEST(each_corpus_entry_is_replayed_or_named) {
  expect_status(0, "mkdir -p corpus/three_draws corpus/old_name");
  write_text("corpus/root.case", HEADER "c: 7\n");
  expect_status(1, "./before --property=three_draws --cases=0");
  expect_output("corpus/old_name matches no property");
  expect_status(
      2, "rm corpus/root.case corpus/three_draws/*; ln -s missing corpus/three_draws/link.case\n"
         "./before --property=three_draws --cases=0");
  expect_output("link.case': it is a dangling symbolic link");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST(damaged_case_under_another_name_does_not_pass),
      TEST(each_corpus_entry_is_replayed_or_named),
      TEST(golden_files_decode_unchanged),
      TEST(converted_inputs_replay_with_wider_bounds),
      TEST(unread_value_is_a_note_and_misspelled_name_is_stale),
      TEST(saved_case_passes_after_its_bug_is_fixed),
      TEST(invalid_case_is_an_error_with_its_line),
      TEST(case_parses_with_bom_crlf_and_no_break_spaces),
      TEST(doubles_replay_exactly_in_both_programs),
      TEST(update_prints_the_changed_lines),
      TEST(import_stores_exact_bytes_or_rejects_the_file),
      TEST(prune_keeps_cases_failures_and_coverage),
      TEST(regression_file_compiles_and_fails),
      TEST(write_error_leaves_no_partial_file),
      TEST(concurrent_runs_save_one_case),
      TEST(update_preserves_comments_spelling_and_unread_values),
      TEST(update_preserves_values_and_cases_after_a_failure),
      TEST(update_renames_within_one_group_before_applying_bounds),
      TEST(update_renames_in_every_list_element),
      TEST(update_renames_a_draw_whose_default_is_discarded),
      TEST(update_keeps_truncated_strings_and_lists_as_comments),
      TEST(update_raises_lists_and_negative_numbers_to_their_minimum),
      TEST(update_rejects_a_case_where_it_would_have_to_guess),
      TEST(update_does_not_write_through_a_symbolic_link),
      TEST(discarded_predecessor_is_not_stale),
      TEST(convert_and_regression_preserve_the_text_of_a_case),
      TEST(regression_does_not_overwrite_source),
      TEST(show_prints_each_file_of_a_directory),
      TEST(prune_keeps_the_targets_of_symbolic_links),
      TEST(prune_deletes_only_files_that_libfuzzer_wrote),
      TEST(prune_uses_tmpdir_with_any_name),
  };
  return cmocka_run_group_tests(tests, build_programs, leave_temporary_directory);
}
