#include "crash/failure.h"

#include "base/text.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

void gnaw_clear_failure(struct gnaw_failure *failure) {
  failure->kind = GNAW_NO_FAILURE;
  failure->is_wild_pointer = false;
  failure->text.location[0] = failure->text.condition[0] = failure->text.detail[0] = '\0';
  gnaw_clear_stack(&failure->stack);
  gnaw_clear_stack(&failure->allocation_stack);
}

void gnaw_set_failure(struct gnaw_failure *failure, enum gnaw_failure_kind kind, const char *name) {
  size_t size = 0;
  for (; name[size] > ' ' && name[size] != ':' && size + 1 < sizeof failure->name; size++)
    failure->name[size] = name[size];
  failure->name[size] = '\0';
  failure->kind = kind;
}

void gnaw_set_failure_from_result(struct gnaw_failure *failure,
                                  const struct gnaw_execution_result *result) {
  static const char *const check_names[] = {[GNAW_CHECK_KIND_CONDITION] = "check",
                                            [GNAW_CHECK_KIND_DEADLOCK] = "deadlock",
                                            [GNAW_CHECK_KIND_LIVELOCK] = "livelock",
                                            [GNAW_CHECK_KIND_DATA_RACE] = "data-race"};
  bool is_witness = result->status == GNAW_WITNESSED;
  gnaw_clear_failure(failure);
  /* `result` is in memory that the code under test may have overwritten. */
  gnaw_set_failure(failure, is_witness ? GNAW_FAILURE_WITNESS : GNAW_FAILURE_CHECK,
                   is_witness ? "witness"
                              : check_names[result->check_kind % GNAW_ARRAY_LENGTH(check_names)]);
  if (result->code_address) {
    failure->stack.addresses[failure->stack.count++] = result->code_address;
    gnaw_record_modules(&failure->stack);
  }
  snprintf(failure->text.location, sizeof failure->text.location, "%s", result->location);
  snprintf(failure->text.condition, sizeof failure->text.condition, "%s", result->condition);
  snprintf(failure->text.detail, sizeof failure->text.detail, "%s", result->detail);
}

/* glibc writes "program: file:line: function: Assertion `condition' failed.". A compiler may merge
 * the calls for two asserts into one, so only this text distinguishes them. */
static void parse_assert_message(struct gnaw_failure *failure, const char *line) {
  static const char opening[] = ": Assertion `", closing[] = "' failed.\n";
  if (!gnaw_has_suffix(line, closing)) return;
  const char *end = line + strlen(line) - strlen(closing);
  const char *condition = strstr(line, opening), *location = nullptr, *location_end = nullptr;
  for (const char *cursor = line;
       condition && (cursor = strstr(cursor, ": ")) && cursor < condition; cursor += 2) {
    const char *digits = cursor;
    while (digits > line && digits[-1] >= '0' && digits[-1] <= '9') digits--;
    if (location && digits < cursor && digits[-1] == ':') {
      location_end = cursor;
      break;
    }
    location = cursor + 2;
  }
  if (!location_end) return;
  condition += strlen(opening);
  snprintf(failure->text.location, sizeof failure->text.location, "%.*s",
           (int)(location_end - location), location);
  snprintf(failure->text.condition, sizeof failure->text.condition, "%.*s", (int)(end - condition),
           condition);
  gnaw_set_failure(failure, GNAW_FAILURE_ASSERT, "assert");
}

void gnaw_parse_abort_message(struct gnaw_failure *failure, const char *output) {
  static const char *const heap_error_markers[] = {"(): ", "corrupt", "double free", "*** "};
  if (strcmp(failure->name, "SIGABRT") != 0 || !*output) return;
  const char *line = output + strlen(output) - 1;
  while (line > output && line[-1] != '\n') line--;
  parse_assert_message(failure, line);
  for (size_t i = 0;
       i < GNAW_ARRAY_LENGTH(heap_error_markers) && failure->kind == GNAW_FAILURE_SIGNAL; i++)
    if (strstr(line, heap_error_markers[i]))
      snprintf(failure->text.detail, sizeof failure->text.detail, "%s", line);
}

void gnaw_format_signal_name(int number, char name[16]) {
  static const char *const names[] = {[SIGHUP] = "HUP",   [SIGINT] = "INT",   [SIGQUIT] = "QUIT",
                                      [SIGILL] = "ILL",   [SIGTRAP] = "TRAP", [SIGABRT] = "ABRT",
                                      [SIGBUS] = "BUS",   [SIGFPE] = "FPE",   [SIGKILL] = "KILL",
                                      [SIGUSR1] = "USR1", [SIGSEGV] = "SEGV", [SIGUSR2] = "USR2",
                                      [SIGPIPE] = "PIPE", [SIGALRM] = "ALRM", [SIGTERM] = "TERM",
                                      [SIGXCPU] = "XCPU", [SIGXFSZ] = "XFSZ", [SIGSYS] = "SYS"};
  if (number > 0 && (size_t)number < GNAW_ARRAY_LENGTH(names) && names[number])
    snprintf(name, 16, "SIG%s", names[number]);
  else
    snprintf(name, 16, "SIG%d", number);
}
