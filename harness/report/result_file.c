#include "report/result_file.h"

#include "system/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

static bool can_replace_file(const char *path, const char *marker) {
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0) return true;
  /* /dev/stdout may be redirected to a regular file. */
  if (strncmp(path, "/dev/", 5) == 0 || strncmp(path, "/proc/", 6) == 0) return true;
  char start[128] = {};
  FILE *file = fopen(path, "re");
  bool is_read = file && fread(start, 1, sizeof start - 1, file) > 0;
  if (file) fclose(file);
  return is_read && (*start == '{' || *start == '<') && strstr(start, marker);
}

bool gnaw_check_result_path(const struct gnaw_result_format *format, const char *path,
                            struct gnaw_error *error) {
  return can_replace_file(path, format->marker) ||
         gnaw_set_error(error,
                        "--%s would replace '%s', which does not hold gnaw's results; remove it "
                        "or choose another path",
                        format->name, path);
}

bool gnaw_write_result_file(const struct gnaw_result_format *format, const char *path,
                            const struct gnaw_run_result *run, struct gnaw_error *error) {
  struct gnaw_byte_buffer text = {};
  format->format(&text, run);
  bool is_written = gnaw_write_file(path, gnaw_get_buffer_slice(&text)) ||
                    gnaw_set_error(error, "cannot write '%s': %s", path, strerror(errno));
  gnaw_free_buffer(&text);
  return is_written;
}
