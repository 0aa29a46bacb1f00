#include "system/files.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_too_large(int descriptor) {
  struct stat status;
  return fstat(descriptor, &status) == 0 && (uint64_t)status.st_size > GNAW_MAX_FILE_SIZE;
}

bool gnaw_read_descriptor(int descriptor, struct gnaw_byte_buffer *content) {
  for (;;) {
    content->data = gnaw_grow_array(content->data, &content->capacity, content->size + 4097, 1);
    ssize_t size =
        read(descriptor, content->data + content->size, content->capacity - content->size - 1);
    gnaw_truncate_buffer(content, content->size + (size_t)GNAW_MAX(size, 0));
    if (size == 0) return true;
    if (size < 0 && errno != EINTR) return false;
    /* Small files, which are the common case, skip the fstat call. */
    if (content->size > GNAW_MAX_FILE_SIZE || (size >= 1 << 20 && is_too_large(descriptor))) {
      errno = EFBIG;
      return false;
    }
  }
}

/* Returns whether both an earlier operation and close succeeded. errno has the first failure. */
static bool close_after(int descriptor, bool has_succeeded) {
  int saved_errno = errno;
  if (close(descriptor) != 0 && has_succeeded) return false;
  errno = saved_errno;
  return has_succeeded;
}

bool gnaw_read_file(const char *path, struct gnaw_byte_buffer *content) {
  gnaw_truncate_buffer(content, 0);
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  return descriptor >= 0 && close_after(descriptor, gnaw_read_descriptor(descriptor, content));
}

static bool write_descriptor(int descriptor, struct gnaw_slice content) {
  for (size_t offset = 0; offset < content.size;) {
    ssize_t size = write(descriptor, content.data + offset, content.size - offset);
    if (size == 0) errno = ENOSPC;
    if (size <= 0 && errno != EINTR) return false;
    offset += (size_t)GNAW_MAX(size, 0);
  }
  return true;
}

bool gnaw_write_file(const char *path, struct gnaw_slice content) {
  struct stat status;
  bool exists = lstat(path, &status) == 0;
  if (exists && !S_ISREG(status.st_mode)) {
    int descriptor = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return descriptor >= 0 && close_after(descriptor, write_descriptor(descriptor, content));
  }
  /* The temporary file is hidden, so that a concurrent replay does not list it as an input. */
  char *temporary_path =
      gnaw_format_text("%.*s.gnaw-%d.tmp", (int)(gnaw_get_base_name(path) - path), path, getpid());
  int descriptor =
      open(temporary_path, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor >= 0 && exists) fchmod(descriptor, status.st_mode & 0777);
  bool is_written = descriptor >= 0 &&
                    close_after(descriptor, write_descriptor(descriptor, content)) &&
                    rename(temporary_path, path) == 0;
  int saved_errno = errno;
  if (!is_written) unlink(temporary_path);
  free(temporary_path);
  errno = saved_errno;
  return is_written;
}

bool gnaw_is_directory(const char *path) {
  struct stat status;
  return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Returns 0 or an errno value. */
static int make_one_directory(const char *path) {
  if (mkdir(path, 0777) == 0) return 0;
  int cause = errno == EEXIST ? ENOTDIR : errno;
  return gnaw_is_directory(path) ? 0 : cause;
}

bool gnaw_make_directory(const char *path) {
  char *parent = gnaw_duplicate_text(path);
  int cause = 0;
  for (char *slash = parent; !cause && *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
    *slash = '\0';
    cause = make_one_directory(parent);
  }
  free(parent);
  errno = cause ? cause : make_one_directory(path);
  return errno == 0;
}
