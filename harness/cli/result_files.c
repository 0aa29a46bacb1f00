#include "cli/result_files.h"

#include "report/console.h"
#include "report/github.h"
#include "report/html.h"
#include "report/json.h"
#include "report/junit.h"
#include "report/sarif.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct gnaw_result_format json_format = {"json", ", \"properties\": [",
                                                      gnaw_format_json};
static const struct gnaw_result_format junit_format = {
    "junit", "<testsuites>\n  <testsuite name=", gnaw_format_junit};
static const struct gnaw_result_format sarif_format = {"sarif", "{\"driver\": {\"name\": \"gnaw\"",
                                                       gnaw_format_sarif};

static const struct result_flag {
  size_t path_offset; /* in gnaw_options */
  const struct gnaw_result_format *format;
} result_flags[] = {
    {offsetof(struct gnaw_options, json), &json_format},
    {offsetof(struct gnaw_options, junit), &junit_format},
    {offsetof(struct gnaw_options, sarif), &sarif_format},
    {offsetof(struct gnaw_options, html), &gnaw_html_format},
};

static const char *get_result_path(const struct gnaw_options *options,
                                   const struct result_flag *flag) {
  return *(const char *const *)((const char *)options + flag->path_offset);
}

bool gnaw_check_result_paths(const struct gnaw_options *options, struct gnaw_error *error) {
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(result_flags); i++) {
    const char *path = get_result_path(options, &result_flags[i]);
    if (path && !gnaw_check_result_path(result_flags[i].format, path, error)) return false;
  }
  return true;
}

bool gnaw_write_result_files(const struct gnaw_options *options, const struct gnaw_run_result *run,
                             struct gnaw_error *error) {
  bool are_written = true;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(result_flags); i++) {
    const char *path = get_result_path(options, &result_flags[i]);
    if (path) are_written &= gnaw_write_result_file(result_flags[i].format, path, run, error);
  }
  return are_written;
}

/* GitHub discards the whole summary of a step if it is larger. */
constexpr size_t MAX_STEP_SUMMARY_SIZE = 1 << 20;

void gnaw_append_step_summary(const struct gnaw_run_result *run) {
  const char *path = getenv("GITHUB_STEP_SUMMARY");
  if (!path || !*path) return;
  struct gnaw_byte_buffer text = {};
  gnaw_format_step_summary(&text, run);
  /* One write, so that concurrent tests do not interleave. */
  int descriptor = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
  struct stat status;
  bool is_open = descriptor >= 0 && fstat(descriptor, &status) == 0;
  if (is_open && (size_t)status.st_size + text.size > MAX_STEP_SUMMARY_SIZE)
    gnaw_print_notice("this run is not in GITHUB_STEP_SUMMARY, which would exceed 1 MiB");
  else if (!is_open || write(descriptor, text.data, text.size) != (ssize_t)text.size)
    gnaw_print_notice("cannot write GITHUB_STEP_SUMMARY '%s': %s", path, strerror(errno));
  if (descriptor >= 0) close(descriptor);
  gnaw_free_buffer(&text);
}
