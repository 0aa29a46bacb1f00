#include "base/temporary_directory.h"

#include "base/buffer.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

const char *gnaw_get_temporary_root(void) {
  const char *root = getenv("TMPDIR");
  return root && *root ? root : "/tmp";
}

char *gnaw_create_temporary_directory(const char *purpose) {
  char root[PATH_MAX];
  if (!realpath(gnaw_get_temporary_root(), root)) return nullptr;
  char *path = gnaw_format_text("%s/gnaw-%s-XXXXXX", root, purpose);
  if (mkdtemp(path)) return path;
  int saved_errno = errno;
  free(path);
  errno = saved_errno;
  return nullptr;
}
