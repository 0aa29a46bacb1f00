/* Listing a corpus, and saving into it. */
#include "corpus/listing.h"
#include "corpus/saving.h"
#include "gnaw.h"

#include "temporary_files.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

GNAW_PROPERTY(parse) {}

static const struct gnaw_corpus_layout layout = {.root = "corpus"};

static void lists_root_cases_by_their_header(void **) {
  write_test_file("corpus/own.case", "# gnaw case v1 parse\n");
  write_test_file("corpus/other.case", "# gnaw case v1 other\n");
  write_test_file("corpus/parse/inner/seed", "");
  struct gnaw_string_list files = {};
  assert_true(gnaw_list_corpus_files(&layout, "parse", &files, nullptr));
  assert_int_equal(files.count, 2);
  assert_string_equal(files.items[0], "corpus/own.case");
  assert_string_equal(files.items[1], "corpus/parse/inner/seed");
  gnaw_free_string_list(&files);
}

static void assert_listing_fails(const char *expected_message) {
  struct gnaw_string_list files = {};
  struct gnaw_error error;
  assert_false(gnaw_list_corpus_files(&layout, "parse", &files, &error));
  assert_string_equal(error.message, expected_message);
  gnaw_free_string_list(&files);
}

static void dangling_file_link_is_an_error(void **) {
  write_test_file("corpus/parse/seed", "");
  assert_int_equal(symlink("missing", "corpus/parse/link"), 0);
  assert_listing_fails("cannot read 'corpus/parse/link': it is a dangling symbolic link");
}

static void dangling_directory_link_is_an_error(void **) {
  write_test_file("corpus/README", "");
  assert_int_equal(symlink("missing", "corpus/parse"), 0);
  assert_listing_fails("cannot read 'corpus/parse': it is a dangling symbolic link");
}

static void pipe_is_an_error(void **) {
  write_test_file("corpus/parse/seed", "");
  assert_int_equal(mkfifo("corpus/parse/pipe", 0600), 0);
  assert_listing_fails("cannot replay 'corpus/parse/pipe': it is not a regular file");
}

static void describes_each_unreplayed_entry(void **) {
  write_test_file("corpus/known-bugs.txt", "");
  write_test_file("corpus/parse/seed", "");
  write_test_file("corpus/own.case", "# gnaw case v1 parse\n");
  write_test_file("corpus/a_directory/seed", "");
  write_test_file("corpus/b.case", "# gnaw case v1 other\n");
  write_test_file("corpus/c_seed", "");
  struct gnaw_string_list notes = {};
  gnaw_describe_unreplayed_entries(&layout, &notes);
  assert_int_equal(notes.count, 3);
  assert_non_null(strstr(notes.items[0], "corpus/a_directory matches no property"));
  assert_non_null(strstr(notes.items[1], "corpus/b.case matches no property"));
  assert_non_null(strstr(notes.items[2], "corpus/c_seed is not in the directory of a property"));
  gnaw_free_string_list(&notes);
}

/* Saves "new" under the stem "a", and returns whether its path is corpus/a.case. */
static bool saves_under_plain_name(void) {
  char *path =
      gnaw_save_case("corpus", "a", (struct gnaw_slice){.data = (const uint8_t *)"new", .size = 3});
  assert_non_null(path);
  assert_string_equal(read_test_file(path), "new");
  bool is_plain = strcmp(path, "corpus/a.case") == 0;
  free(path);
  return is_plain;
}

static void saving_reuses_an_equal_file(void **) {
  assert_true(saves_under_plain_name());
  assert_true(saves_under_plain_name());
}

static void saving_keeps_a_different_file(void **) {
  write_test_file("corpus/a.case", "old");
  assert_false(saves_under_plain_name());
  assert_string_equal(read_test_file("corpus/a.case"), "old");
}

static void saving_does_not_follow_a_symbolic_link(void **) {
  write_test_file("corpus/README", "");
  assert_int_equal(symlink("../outside", "corpus/a.case"), 0);
  assert_false(saves_under_plain_name());
  assert_int_not_equal(access("outside", F_OK), 0);
}

int main(void) {
  gnaw_allow_unrun();
  const struct CMUnitTest tests[] = {
      TEST_IN_DIRECTORY(lists_root_cases_by_their_header),
      TEST_IN_DIRECTORY(dangling_file_link_is_an_error),
      TEST_IN_DIRECTORY(dangling_directory_link_is_an_error),
      TEST_IN_DIRECTORY(pipe_is_an_error),
      TEST_IN_DIRECTORY(describes_each_unreplayed_entry),
      TEST_IN_DIRECTORY(saving_reuses_an_equal_file),
      TEST_IN_DIRECTORY(saving_keeps_a_different_file),
      TEST_IN_DIRECTORY(saving_does_not_follow_a_symbolic_link),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
