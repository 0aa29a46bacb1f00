#include "shell.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static char temporary_directory[32];
static char *last_command, *last_output;
static int last_status;

/* For a failed system call. cmocka's assertions are not declared noreturn. */
[[noreturn]] static void abort_with_errno(const char *operation) {
  perror(operation);
  abort();
}

int enter_temporary_directory(void **) {
  snprintf(temporary_directory, sizeof temporary_directory, "/tmp/gnaw-test-XXXXXX");
  return mkdtemp(temporary_directory) ? chdir(temporary_directory) : -1;
}

int leave_temporary_directory(void **) {
  return run("cd / && chmod -R u+w %s && rm -r %s", temporary_directory, temporary_directory);
}

int run(const char *format, ...) {
  free(last_command);
  va_list arguments;
  va_start(arguments, format);
  assert_true(vasprintf(&last_command, format, arguments) >= 0);
  va_end(arguments);

  FILE *log = tmpfile();
  if (!log) abort_with_errno("tmpfile");
  fflush(nullptr);
  pid_t child = fork();
  if (child == 0) {
    dup2(fileno(log), STDOUT_FILENO);
    dup2(fileno(log), STDERR_FILENO);
    if (freopen("/dev/null", "r", stdin))
      execlp("timeout", "timeout", "-k1", "120", "bash", "-c", last_command, nullptr);
    _exit(127);
  }
  int status = 0;
  assert_int_equal(waitpid(child, &status, 0), child);

  off_t end_offset = lseek(fileno(log), 0, SEEK_END);
  if (end_offset < 0) abort_with_errno("lseek");
  size_t size = (size_t)end_offset;
  free(last_output);
  last_output = calloc(size + 1, 1);
  assert_int_equal(pread(fileno(log), last_output, size, 0), size);
  fclose(log);
  return last_status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

const char *output() { return last_output; }

size_t count_output(const char *text) {
  size_t count = 0;
  for (const char *match = last_output; (match = strstr(match, text)); match += strlen(text))
    count++;
  return count;
}

void check_at(bool condition, const char *expectation, const char *text, const char *file,
              int line) {
  if (condition) return;
  fprintf(stderr, "$ %s\n%.20000s\n[exit status %d]\nexpected %s %s\n", last_command, last_output,
          last_status, expectation, text);
  _fail(file, line);
}

void write_text(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  if (!file) abort_with_errno(path);
  fputs(text, file);
  assert_int_equal(fclose(file), 0);
}

bool build_is_sanitized() {
  const char *flags = getenv("CFLAGS");
  return flags && strstr(flags, "-fsanitize=");
}
