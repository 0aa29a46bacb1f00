#include "temporary_files.h"

#include "base/temporary_directory.h"
#include "system/directory_tree.h"
#include "system/files.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int enter_test_directory(void **state) {
  *state = gnaw_create_temporary_directory("test");
  return *state ? chdir(*state) : -1;
}

int remove_test_directory(void **state) {
  int status = chdir("/");
  gnaw_remove_directory_tree(*state);
  free(*state);
  return status;
}

void write_test_file(const char *path, const char *content) {
  char *parent = gnaw_duplicate_text(path);
  assert_true(gnaw_make_directory(dirname(parent)));
  free(parent);
  assert_true(gnaw_write_file(
      path, (struct gnaw_slice){.data = (const uint8_t *)content, .size = strlen(content)}));
}

const char *read_test_file(const char *path) {
  static struct gnaw_byte_buffer content;
  assert_true(gnaw_read_file(path, &content));
  return gnaw_get_buffer_text(&content);
}
