#include "system/progress.h"

#include "base/buffer.h"
#include "system/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

constexpr double INITIAL_DELAY_SECONDS = 0.5;
constexpr double TERMINAL_INTERVAL_SECONDS = 0.1;
constexpr double MAX_LOG_INTERVAL_SECONDS = 60;

static struct {
  double start_time, next_print_time;
  bool is_on_screen;
} progress;

static bool is_interactive_terminal(void) {
  const char *terminal = getenv("TERM");
  return isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool gnaw_is_progress_due(void) {
  if (progress.start_time == 0) gnaw_end_progress();
  return gnaw_get_monotonic_seconds() > progress.next_print_time;
}

void gnaw_print_progress(const char *format, ...) {
  struct gnaw_byte_buffer line = {};
  double elapsed_seconds = gnaw_get_monotonic_seconds() - progress.start_time;
  gnaw_append_format(&line, "[%.1f s] ", elapsed_seconds);
  va_list arguments;
  va_start(arguments, format);
  gnaw_append_vformat(&line, format, arguments);
  va_end(arguments);
  fflush(stdout);
  struct winsize window = {};
  progress.is_on_screen = is_interactive_terminal();
  if (progress.is_on_screen) {
    ioctl(STDERR_FILENO, TIOCGWINSZ, &window);
    fprintf(stderr, "\r\033[K%.*s", window.ws_col > 1 ? window.ws_col - 1 : 79, line.data);
  } else {
    fprintf(stderr, "%s\n", line.data);
  }
  progress.next_print_time =
      gnaw_get_monotonic_seconds() + (progress.is_on_screen
                                          ? TERMINAL_INTERVAL_SECONDS
                                          : GNAW_MIN(elapsed_seconds, MAX_LOG_INTERVAL_SECONDS));
  gnaw_free_buffer(&line);
}

void gnaw_end_progress(void) {
  if (progress.is_on_screen) fputs("\r\033[K", stderr);
  progress.is_on_screen = false;
  progress.start_time = gnaw_get_monotonic_seconds();
  progress.next_print_time = progress.start_time + INITIAL_DELAY_SECONDS;
}
