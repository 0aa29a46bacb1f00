#include "corpus/saving.h"

#include "system/files.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool has_content(const char *path, const struct stat *status, struct gnaw_slice expected) {
  struct gnaw_byte_buffer actual = {};
  bool is_equal = S_ISREG(status->st_mode) && (uint64_t)status->st_size == expected.size &&
                  gnaw_read_file(path, &actual) && actual.size == expected.size &&
                  memcmp(actual.data, expected.data, expected.size) == 0;
  gnaw_free_buffer(&actual);
  return is_equal;
}

char *gnaw_save_new_file(const char *directory, const char *stem, const char *extension,
                         struct gnaw_slice content, bool *is_created) {
  if (!gnaw_make_directory(directory)) return nullptr;
  char *path = gnaw_format_text("%s/%s%s", directory, stem, extension);
  uint32_t hash = (uint32_t)gnaw_hash_bytes(content.data, content.size);
  for (struct stat status; lstat(path, &status) == 0; hash++) {
    if (has_content(path, &status, content)) return path;
    free(path);
    path = gnaw_format_text("%s/%s-%08" PRIx32 "%s", directory, stem, hash, extension);
  }
  if (errno == ENOENT && gnaw_write_file(path, content)) {
    if (is_created) *is_created = true;
    return path;
  }
  int cause = errno;
  free(path);
  errno = cause;
  return nullptr;
}
