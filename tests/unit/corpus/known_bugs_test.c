#include "commands/update_known_bugs.h"
#include "corpus/known_bugs.h"
#include "crash/sanitizer_report.h"

#include "temporary_files.h"

#include <string.h>

static const char path[] = "known-bugs.txt";

static struct gnaw_known_bugs load_text(const char *text) {
  struct gnaw_known_bugs known_bugs;
  write_test_file(path, text);
  assert_true(gnaw_load_known_bugs(&known_bugs, path, true, nullptr));
  return known_bugs;
}

static void editors_variations_read_like_a_clean_file(void **) {
  static const char *const texts[] = {
      "\nsums: check in a.c: x < 5", "# note\r\nsums: check in a.c: x < 5\r\n",
      "\xef\xbb\xbf\rsums: check in a.c: x < 5\r", " \n\tsums :  check in a.c: x < 5 \xc2\xa0\n",
      "\nbug:    sums: check\xc2\xa0in a.c: x < 5\n"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(texts); i++) {
    struct gnaw_known_bugs known_bugs = load_text(texts[i]);
    assert_int_equal(known_bugs.entries.count, 1);
    assert_string_equal(known_bugs.entries.items[0].property, "sums");
    assert_string_equal(known_bugs.entries.items[0].id, "check in a.c: x < 5");
    assert_int_equal(known_bugs.entries.items[0].line_number, 2);
    gnaw_free_known_bugs(&known_bugs);
  }
}

static void a_malformed_line_is_named(void **) {
  struct gnaw_known_bugs known_bugs;
  struct gnaw_error error;
  write_test_file(path, "sums: hang\ncheck in a.c: x < 5\n");
  assert_false(gnaw_load_known_bugs(&known_bugs, path, false, &error));
  assert_string_equal(error.message,
                      "known-bugs.txt:2: 'check in a.c: x < 5' is not of the form 'PROPERTY: BUG'");
  gnaw_free_known_bugs(&known_bugs);
}

static void a_missing_file_is_an_error_only_if_required(void **) {
  struct gnaw_known_bugs known_bugs;
  assert_true(gnaw_load_known_bugs(&known_bugs, path, false, nullptr));
  gnaw_free_known_bugs(&known_bugs);
  assert_false(gnaw_load_known_bugs(&known_bugs, path, true, nullptr));
  gnaw_free_known_bugs(&known_bugs);
}

static void an_entry_accepts_one_bug(void **) {
  struct gnaw_known_bugs known_bugs = load_text("sums: SIGSEGV in f\n");
  struct gnaw_byte_buffer note = {};
  assert_false(gnaw_match_known_bug(&known_bugs, "other", "SIGSEGV in f", "SIGSEGV in f", &note));
  assert_true(gnaw_match_known_bug(&known_bugs, "sums", "SIGSEGV in f", "SIGSEGV in f", &note));
  assert_false(gnaw_match_known_bug(&known_bugs, "sums", "SIGSEGV in f", "SIGSEGV in f", &note));
  assert_int_equal(note.size, 0);
  gnaw_free_known_bugs(&known_bugs);
}

static void a_legacy_entry_applies_only_if_it_names_the_same_function(void **) {
  struct gnaw_known_bugs known_bugs = load_text("sums: SIGSEGV in read_all(int)\n");
  struct gnaw_byte_buffer note = {};
  assert_false(gnaw_match_known_bug(&known_bugs, "sums", "SIGSEGV in read",
                                    "SIGSEGV in read_all(int)", &note));
  assert_non_null(strstr(note.data, "known-bugs.txt:1: 'sums: SIGSEGV in read_all(int)'"));
  assert_true(gnaw_match_known_bug(&known_bugs, "sums", "SIGSEGV in read_all",
                                   "SIGSEGV in read_all(int)", &note));
  gnaw_free_buffer(&note);
  gnaw_free_known_bugs(&known_bugs);
}

/* Updates `text` after `count` distinct failures, each of whose legacy ids is "invalid". */
static bool update_text(const char *text, size_t count) {
  static const char *const reports[] = {
      "ERROR: AddressSanitizer: invalid allocation alignment: 3",
      "ERROR: AddressSanitizer: invalid alignment requested in aligned_alloc: 3"};
  struct gnaw_bug_observations observations = {};
  for (size_t i = 0; i < count; i++) {
    struct gnaw_sanitizer_report report;
    struct gnaw_failure failure = {};
    assert_true(gnaw_parse_sanitizer_report(reports[i], &report));
    gnaw_set_failure_from_report(&failure, &report);
    gnaw_add_bug_observation(&observations, "sums", &failure);
  }
  struct gnaw_byte_buffer output = {};
  write_test_file(path, text);
  bool is_updated = gnaw_update_known_bugs(path, true, &observations, &output, nullptr);
  gnaw_free_buffer(&output);
  gnaw_free_bug_observations(&observations);
  return is_updated;
}

static void update_changes_only_the_id(void **) {
  assert_true(update_text("\xef\xbb\xbf# why\r\n  sums: invalid \r\nother: invalid", 1));
  assert_string_equal(
      read_test_file(path),
      "\xef\xbb\xbf# why\r\n  sums: invalid-allocation-alignment \r\nother: invalid");
}

static void update_keeps_an_entry_that_may_denote_two_bugs(void **) {
  assert_false(update_text("sums: invalid\n", 2));
  assert_string_equal(read_test_file(path), "sums: invalid\n");
}

static void update_gives_two_equal_entries_one_bug_each(void **) {
  assert_true(update_text("sums: invalid\nsums: invalid\n", 2));
  assert_string_equal(
      read_test_file(path),
      "sums: invalid-allocation-alignment\nsums: invalid-aligned-alloc-alignment\n");
}

static void update_comments_out_a_second_entry_for_one_bug(void **) {
  assert_true(update_text("sums: invalid\nsums: invalid\n", 1));
  assert_string_equal(read_test_file(path),
                      "sums: invalid-allocation-alignment\n# sums: invalid\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_DIRECTORY(editors_variations_read_like_a_clean_file),
      TEST_IN_DIRECTORY(a_malformed_line_is_named),
      TEST_IN_DIRECTORY(a_missing_file_is_an_error_only_if_required),
      TEST_IN_DIRECTORY(an_entry_accepts_one_bug),
      TEST_IN_DIRECTORY(a_legacy_entry_applies_only_if_it_names_the_same_function),
      TEST_IN_DIRECTORY(update_changes_only_the_id),
      TEST_IN_DIRECTORY(update_keeps_an_entry_that_may_denote_two_bugs),
      TEST_IN_DIRECTORY(update_gives_two_equal_entries_one_bug_each),
      TEST_IN_DIRECTORY(update_comments_out_a_second_entry_for_one_bug),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
