#include "base/temporary_directory.h"
#include "base/text.h"
#include "system/directory_tree.h"
#include "system/files.h"

#include "temporary_files.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static void creating_a_directory_reports_the_first_failure(void **) {
  assert_int_equal(symlink("missing", "link"), 0);
  assert_false(gnaw_make_directory("link/a/b"));
  assert_int_equal(errno, ENOTDIR);
}

static void writing_reports_the_cause(void **) {
  assert_false(gnaw_write_file("/dev/full", (struct gnaw_slice){(const uint8_t *)"x", 1}));
  assert_int_equal(errno, ENOSPC);
  assert_false(gnaw_write_file("missing/file", (struct gnaw_slice){}));
  assert_int_equal(errno, ENOENT);
}

static void replacing_a_file_keeps_its_mode(void **) {
  struct stat status;
  write_test_file("file", "old");
  assert_int_equal(chmod("file", 0640), 0);
  assert_true(gnaw_write_file("file", (struct gnaw_slice){(const uint8_t *)"new", 3}));
  assert_int_equal(stat("file", &status), 0);
  assert_int_equal(status.st_mode & 0777, 0640);
  assert_string_equal(read_test_file("file"), "new");
}

static void a_cycle_of_links_lists_each_file_once(void **) {
  struct gnaw_string_list files = {};
  write_test_file("root/a/file", "");
  assert_int_equal(symlink("..", "root/a/up"), 0);
  assert_true(gnaw_list_files("root", &files));
  assert_int_equal(files.count, 1);
  assert_string_equal(files.items[0], "root/a/file");
  gnaw_free_string_list(&files);
}

static void removing_a_tree_does_not_follow_links(void **) {
  write_test_file("outside/file", "content");
  write_test_file("root/file", "");
  assert_int_equal(symlink("../outside", "root/link"), 0);
  gnaw_remove_directory_tree("root");
  assert_false(gnaw_is_directory("root"));
  assert_string_equal(read_test_file("outside/file"), "content");
}

static void a_temporary_directory_is_an_absolute_path_in_tmpdir(void **) {
  char *saved_root = gnaw_duplicate_text(gnaw_get_temporary_root()), *root = realpath(".", nullptr);
  setenv("TMPDIR", ".", 1);
  char *path = gnaw_create_temporary_directory("test");
  setenv("TMPDIR", saved_root, 1);
  assert_true(gnaw_has_prefix(path, root) && gnaw_is_directory(path));
  free(path);
  free(root);
  free(saved_root);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      TEST_IN_DIRECTORY(creating_a_directory_reports_the_first_failure),
      TEST_IN_DIRECTORY(writing_reports_the_cause),
      TEST_IN_DIRECTORY(replacing_a_file_keeps_its_mode),
      TEST_IN_DIRECTORY(a_cycle_of_links_lists_each_file_once),
      TEST_IN_DIRECTORY(removing_a_tree_does_not_follow_links),
      TEST_IN_DIRECTORY(a_temporary_directory_is_an_absolute_path_in_tmpdir),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
