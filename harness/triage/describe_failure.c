#include "triage/describe_failure.h"

#include "base/text.h"
#include "crash/bug_identity.h"

#include <stdlib.h>
#include <string.h>

static bool is_found_by_scheduler(const struct gnaw_failure *failure) {
  return failure->kind == GNAW_FAILURE_CHECK && strcmp(failure->name, "check") != 0;
}

static char *format_summary(const struct gnaw_failure *failure, const char *location) {
  static const char *const summaries[] = {[GNAW_FAILURE_CHECK] = "check failed",
                                          [GNAW_FAILURE_WITNESS] = "found a witness",
                                          [GNAW_FAILURE_ASSERT] = "assertion failed (SIGABRT)",
                                          [GNAW_FAILURE_STACK_OVERFLOW] = "stack overflow",
                                          [GNAW_FAILURE_LEAK] = "memory leak",
                                          [GNAW_FAILURE_HANG] = "hang (timeout)",
                                          [GNAW_FAILURE_MEMORY] = "out of memory",
                                          [GNAW_FAILURE_EXIT] = "exit inside the case"};
  struct gnaw_byte_buffer summary = {};
  if ((size_t)failure->kind < GNAW_ARRAY_LENGTH(summaries) && summaries[failure->kind] &&
      !is_found_by_scheduler(failure))
    gnaw_append_text(&summary, summaries[failure->kind]);
  else if (failure->kind == GNAW_FAILURE_UNDEFINED)
    gnaw_append_format(&summary, "undefined behavior (%s)", failure->name);
  else
    gnaw_append_format(&summary, "%s%s%s",
                       failure->kind == GNAW_FAILURE_SIGNAL ? "crash with signal " : "",
                       failure->name, strcmp(failure->name, "SIGABRT") == 0 ? " (abort)" : "");
  if (strchr(location, ':')) gnaw_append_format(&summary, " at %s", location);
  return summary.data;
}

/* Fills the symbolizer's cache with one process for the addresses in `text`. */
static void symbolize_addresses(const char *text) {
  struct gnaw_stack batch = {};
  while (batch.count < GNAW_MAX_FRAMES && (text = strchr(text, '@')))
    batch.addresses[batch.count++] = (uintptr_t)strtoull(++text, nullptr, 16);
  gnaw_get_user_frames(&batch, &(struct gnaw_frames){});
}

/* Replaces each code address of the scheduler's reports by its function and line. An indented
 * address is a frame of a stack, and is omitted unless it is in the user's code. */
static char *format_detail(const struct gnaw_failure *failure) {
  const char *line = failure->text.detail;
  if (!is_found_by_scheduler(failure)) return gnaw_duplicate_text(line);
  symbolize_addresses(line);
  struct gnaw_byte_buffer detail = {};
  gnaw_append_text(&detail, "");
  bool is_in_harness = false;
  while (*line) {
    size_t length = strcspn(line, "\n"), prefix_length = strcspn(line, "@\n");
    is_in_harness &= *line == ' ';
    struct gnaw_frames frames = {};
    uintptr_t address =
        prefix_length < length ? (uintptr_t)strtoull(line + prefix_length + 1, nullptr, 16) : 0;
    if (address && !is_in_harness)
      gnaw_get_user_frames(&(struct gnaw_stack){.count = 1, .addresses = {address}}, &frames);
    for (size_t i = 0; i < frames.count && (i == 0 || *line == ' '); i++) {
      gnaw_append_format(&detail, "%.*s%s %s\n", (int)prefix_length, line,
                         frames.items[i]->function, frames.items[i]->location);
      is_in_harness |= gnaw_has_prefix(frames.items[i]->function, "gnaw_property_");
    }
    if (frames.count == 0 && *line != ' ')
      gnaw_append_format(&detail, "%.*s%s\n", (int)prefix_length, line,
                         address ? "a library function" : "");
    line += length + (line[length] == '\n');
  }
  return detail.data;
}

void gnaw_describe_failure(struct gnaw_failure_report *report, const struct gnaw_failure *failure) {
  gnaw_free_failure_report(report);
  struct gnaw_byte_buffer id = {};
  gnaw_print_bug_id(&id, failure);
  const char *location = gnaw_get_failure_location(failure);
  *report = (struct gnaw_failure_report){.id = id.data,
                                         .kind = gnaw_duplicate_text(failure->name),
                                         .summary = format_summary(failure, location),
                                         .location = gnaw_duplicate_text(location),
                                         .condition = gnaw_duplicate_text(failure->text.condition),
                                         .detail = format_detail(failure)};
  struct gnaw_frames frames;
  gnaw_get_user_frames(&failure->stack, &frames);
  for (size_t i = 0; i < frames.count; i++)
    GNAW_PUSH(&report->stack, (struct gnaw_report_frame){
                                  .function = gnaw_duplicate_text(frames.items[i]->function),
                                  .location = gnaw_duplicate_text(frames.items[i]->location)});
}

bool gnaw_is_expected_failure(const struct gnaw_property_ *property,
                              const struct gnaw_failure *failure) {
  return property->settings.expect_failure || failure->kind == GNAW_FAILURE_WITNESS;
}
