#include "report/console.h"

#include "system/progress.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool should_use_color(void) {
  const char *no_color = getenv("NO_COLOR"), *terminal = getenv("TERM");
  return isatty(STDOUT_FILENO) && !(no_color && *no_color) &&
         !(terminal && strcmp(terminal, "dumb") == 0);
}

void gnaw_print_status(const char *text) {
  enum { RED = 31, GREEN = 32, YELLOW = 33 };
  int status_length = (int)strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ");
  while (status_length > 0 && text[status_length - 1] != ' ') status_length--;
  bool is_failure = strncmp(text, "FAIL", 4) == 0 || strncmp(text, "ERROR", 5) == 0;
  bool is_success = strncmp(text, "PASS", 4) == 0 || strncmp(text, "PROVED", 6) == 0;
  int color = is_failure ? RED : is_success ? GREEN : YELLOW;
  gnaw_end_progress();
  if (should_use_color())
    printf("\033[1;%dm%.*s\033[0m%s", color, status_length, text, text + status_length);
  else
    fputs(text, stdout);
  fflush(stdout);
}

[[gnu::format(printf, 3, 0)]] static void print_message(FILE *stream, const char *prefix,
                                                        const char *format, va_list arguments) {
  gnaw_end_progress();
  fflush(stdout);
  fputs(prefix, stream);
  vfprintf(stream, format, arguments);
  fputc('\n', stream);
}

void gnaw_print_notice(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message(stdout, "note: ", format, arguments);
  va_end(arguments);
}

void gnaw_print_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  print_message(stderr, "gnaw: ", format, arguments);
  va_end(arguments);
}
