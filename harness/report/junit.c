#include "report/junit.h"

#include "base/text.h"
#include "report/format_failure.h"
#include "report/markup.h"

static void append_junit_problem(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run,
                                 const struct gnaw_property_result *result, const char *tag) {
  const char *message = gnaw_get_buffer_text(&result->message);
  struct gnaw_byte_buffer reports = {};
  for (size_t i = 0; i < result->findings.count; i++) {
    const struct gnaw_finding_report *finding = result->findings.items[i];
    if (!gnaw_needs_full_report(finding)) continue;
    if (reports.size == 0) message = finding->failure.summary;
    gnaw_format_finding(&reports, result->name, run->seed, finding);
  }
  gnaw_append_format(out, "      <%s", tag);
  gnaw_append_markup(out, GNAW_XML_TEXT, " message=\"", message);
  gnaw_append_markup(out, GNAW_XML_TEXT, "\">", gnaw_get_buffer_text(&reports));
  gnaw_append_format(out, "</%s>\n", tag);
  gnaw_free_buffer(&reports);
}

void gnaw_format_junit(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  static const char *const tags[] = {nullptr, "failure", "error", "error", "skipped"};
  const char *program = gnaw_get_base_name(run->program);
  size_t counts[GNAW_STATUS_SKIPPED + 1] = {};
  double seconds = 0;
  for (size_t i = 0; i < run->properties.count; i++) {
    counts[run->properties.items[i].status]++;
    seconds += run->properties.items[i].seconds;
  }
  gnaw_append_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
  gnaw_append_markup(out, GNAW_XML_TEXT, "  <testsuite name=\"", program);
  gnaw_append_format(out, "\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\"",
                     run->properties.count, counts[GNAW_STATUS_FAILED],
                     counts[GNAW_STATUS_ERROR] + counts[GNAW_STATUS_GAVE_UP],
                     counts[GNAW_STATUS_SKIPPED]);
  gnaw_append_seconds(out, " time=\"", seconds);
  gnaw_append_text(out, "\">\n");
  for (size_t i = 0; i < run->properties.count; i++) {
    const struct gnaw_property_result *result = &run->properties.items[i];
    gnaw_append_markup(out, GNAW_XML_TEXT, "    <testcase classname=\"", program);
    gnaw_append_markup(out, GNAW_XML_TEXT, "\" name=\"", result->name);
    gnaw_append_seconds(out, "\" time=\"", result->seconds);
    gnaw_append_text(out, "\">\n");
    if (tags[result->status]) append_junit_problem(out, run, result, tags[result->status]);
    if (result->proof) {
      gnaw_append_format(out, "      <system-out>%s", result->proof->verdict);
      gnaw_append_markup(out, GNAW_XML_TEXT, ": ", gnaw_get_buffer_text(&result->message));
      gnaw_append_text(out, "</system-out>\n");
    }
    gnaw_append_text(out, "    </testcase>\n");
  }
  gnaw_append_text(out, "  </testsuite>\n</testsuites>\n");
}
