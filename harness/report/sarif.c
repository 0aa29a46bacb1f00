#include "report/sarif.h"

#include "report/format_failure.h"
#include "report/github.h"
#include "report/markup.h"

#include <stdlib.h>
#include <string.h>

static void append_file_uri(struct gnaw_byte_buffer *out, const char *path) {
  static const char unreserved[] =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
  if (*path == '/') gnaw_append_text(out, "file://");
  for (; *path; path++)
    gnaw_append_format(out, strchr(unreserved, *path) ? "%c" : "%%%02X", (uint8_t)*path);
}

/* In a SARIF message, braces delimit placeholders and brackets delimit links. */
static void append_sarif_message(struct gnaw_byte_buffer *out, const char *text) {
  struct gnaw_byte_buffer escaped = {};
  for (; *text; text++) {
    if (strchr("{}", *text)) gnaw_append_bytes(&escaped, text, 1);
    if (strchr("[]", *text)) gnaw_append_text(&escaped, "\\");
    gnaw_append_bytes(&escaped, text, 1);
  }
  gnaw_append_escaped(out, GNAW_JSON_STRING, gnaw_get_buffer_slice(&escaped));
  gnaw_free_buffer(&escaped);
}

static void append_sarif_result(struct gnaw_byte_buffer *out,
                                const struct gnaw_property_result *result,
                                const struct gnaw_finding_report *finding) {
  struct gnaw_byte_buffer message = {};
  gnaw_append_format(&message, "%s: ", result->name);
  if (finding)
    gnaw_format_brief_finding(&message, finding);
  else
    gnaw_append_text(&message, gnaw_get_buffer_text(&result->message));
  gnaw_append_markup(out, GNAW_JSON_STRING, "\n  {\"ruleId\": \"",
                     finding ? finding->failure.kind : "property");
  gnaw_append_text(out, "\", \"level\": \"error\", \"message\": {\"text\": \"");
  append_sarif_message(out, message.data);
  gnaw_free_buffer(&message);
  gnaw_append_markup(out, GNAW_JSON_STRING, "\"},\n   \"partialFingerprints\": {\"bugId/v1\": \"",
                     result->name);
  if (finding) gnaw_append_markup(out, GNAW_JSON_STRING, ": ", finding->failure.id);
  gnaw_append_text(out, "\"},\n   \"locations\": [{\"physicalLocation\": "
                        "{\"artifactLocation\": {\"uri\": \"");
  unsigned long line;
  char *path = gnaw_resolve_failure_source(result, finding, "", &line);
  append_file_uri(out, path);
  free(path);
  gnaw_append_format(out, "\"}, \"region\": {\"startLine\": %lu}}}]}", line);
}

void gnaw_format_sarif(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  gnaw_append_text(out, "{\"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": {\"name\": "
                        "\"gnaw\"}}, \"results\": [");
  size_t written_count = 0;
  bool is_conclusive = true;
  for (size_t i = 0; i < run->properties.count; i++) {
    const struct gnaw_property_result *result = &run->properties.items[i];
    is_conclusive &= result->status != GNAW_STATUS_ERROR && result->status != GNAW_STATUS_GAVE_UP;
    size_t earlier_count = written_count;
    for (size_t j = 0; j < result->findings.count; j++) {
      const struct gnaw_finding_report *finding = result->findings.items[j];
      if (!gnaw_needs_full_report(finding) || finding->is_expected) continue;
      if (written_count++) gnaw_append_text(out, ",");
      append_sarif_result(out, result, finding);
    }
    /* A property can fail with no failing case, as when it finds no witness. */
    if (result->status != GNAW_STATUS_FAILED || written_count > earlier_count) continue;
    if (written_count++) gnaw_append_text(out, ",");
    append_sarif_result(out, result, nullptr);
  }
  gnaw_append_format(out, "\n], \"invocations\": [{\"executionSuccessful\": %s}]}]}\n",
                     is_conclusive && run->properties.count > 0 ? "true" : "false");
}
