/* Runs commands as a user would, in a temporary directory, and checks what they print.
 *
 * Commands see SOURCE (this repository), PREFIX (gnaw, installed, and on PATH and PKG_CONFIG_PATH),
 * CC and CXX (this build's compilers), CLANG (clang 22, for fuzz programs), CFLAGS (this build's
 * flags, which a program must share when they include a sanitizer) and OLDEST_CMAKE (CMake 3.29,
 * or empty). */
#ifndef TESTS_SUPPORT_SHELL_H
#define TESTS_SUPPORT_SHELL_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* A group's setup and teardown: they create, enter and remove the temporary directory. */
int enter_temporary_directory(void **state);
int leave_temporary_directory(void **state);

/* Runs a bash command with no input, and returns its status: 128 + N for signal N. */
[[gnu::format(printf, 1, 2)]] int run(const char *format, ...);

/* Standard output and error of the last command, interleaved. */
const char *output();

/* On failure, these print the last command and its output. */
#define expect_status(status, ...) check(run(__VA_ARGS__) == (status), "exit status " #status, "")
#define expect_output(text) check(count_output(text) > 0, "output with", text)
#define expect_no_output(text) check(count_output(text) == 0, "output without", text)
#define check(condition, expectation, text)                                                        \
  check_at(condition, expectation, text, __FILE__, __LINE__)
void check_at(bool condition, const char *expectation, const char *text, const char *file,
              int line);
size_t count_output(const char *text);

void write_text(const char *path, const char *text);

/* Whether gnaw itself is built with a sanitizer, which rules out programs without it. */
bool build_is_sanitized();

#endif
