#include "system/paths.h"

#include "base/buffer.h"

#include <unistd.h>

char *gnaw_get_working_directory(void) {
  char *directory = getcwd(nullptr, 0);
  return directory ? directory : gnaw_duplicate_text(".");
}

char *gnaw_resolve_path(const char *directory, const char *path) {
  return *path == '/' ? gnaw_duplicate_text(path) : gnaw_format_text("%s/%s", directory, path);
}
