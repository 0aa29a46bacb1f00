#include "tool/support/file_access.h"

#include "base/temporary_directory.h"
#include "system/directory_tree.h"
#include "system/files.h"
#include "system/generated_file.h"
#include "tool/support/error.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static char *temporary_directory;

const char *read_text_file(const char *path) {
  struct gnaw_byte_buffer content = {};
  if (!gnaw_read_file(path, &content)) raise_error("cannot read %s: %s", path, strerror(errno));
  const char *text = gnaw_get_buffer_text(&content);
  if (strlen(text) != content.size)
    raise_error("%s has a NUL byte at offset %zu; save it as UTF-8 text", path, strlen(text));
  return g_str_has_prefix(text, "\xef\xbb\xbf") ? text + 3 : text;
}

void write_text_file(const char *path, const char *text) {
  if (!gnaw_write_file(path, make_slice(text)))
    raise_error("cannot write %s: %s", path, strerror(errno));
}

void require_writable_path(const char *path) {
  if (access(path, W_OK) != 0 && (errno != ENOENT || access(g_path_get_dirname(path), W_OK) != 0))
    raise_error("cannot write %s: %s", path, strerror(errno));
}

void require_generated_path(const char *path) {
  struct gnaw_error error;
  require_writable_path(path);
  if (!gnaw_check_generated_path(path, &error)) raise_error("%s", error.message);
}

void write_generated_source(const char *path, const char *text) {
  struct gnaw_error error;
  if (!gnaw_write_generated_file(path, make_slice(text), &error)) raise_error("%s", error.message);
}

bool is_empty_file(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && status.st_size == 0;
}

void make_directory(const char *path) {
  if (!gnaw_make_directory(path))
    raise_error("cannot create the directory %s: %s", path, strerror(errno));
}

const char *resolve_path(const char *path) {
  const char *real_path = realpath(path, nullptr);
  if (!real_path) raise_error("cannot read %s: %s", path, strerror(errno));
  return real_path;
}

const char *join_path(const char *directory, const char *path) {
  return *path == '/' ? path : format_text("%s/%s", directory, path);
}

static void remove_temporary_directory(void) { gnaw_remove_directory_tree(temporary_directory); }

const char *get_temporary_path(const char *name) {
  if (!temporary_directory) {
    temporary_directory = gnaw_create_temporary_directory("scan");
    if (!temporary_directory)
      raise_error("cannot create a directory in %s: %s", gnaw_get_temporary_root(),
                  strerror(errno));
    atexit(remove_temporary_directory);
  }
  return join_path(temporary_directory, name);
}
