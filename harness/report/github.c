#include "report/github.h"

#include "report/format_failure.h"
#include "report/markup.h"
#include "report/source_files.h"
#include "report/text.h"

#include <stdlib.h>
#include <string.h>

bool gnaw_is_github_actions(void) {
  const char *value = getenv("GITHUB_ACTIONS");
  return value && strcmp(value, "true") == 0;
}

static void remove_workspace_prefix(char *path) {
  const char *variable = getenv("GITHUB_WORKSPACE");
  char *workspace = realpath(variable ? variable : ".", nullptr);
  size_t length = workspace ? strlen(workspace) : 0;
  if (workspace && strncmp(path, workspace, length) == 0 && path[length] == '/')
    memmove(path, path + length + 1, strlen(path + length));
  free(workspace);
}

char *gnaw_resolve_failure_source(const struct gnaw_property_result *result,
                                  const struct gnaw_finding_report *finding,
                                  const char *property_source, unsigned long *line) {
  size_t file_size;
  bool has_line = finding && gnaw_split_location(finding->failure.location, &file_size) > 0;
  const char *location = has_line ? finding->failure.location : result->location;
  *line = gnaw_split_location(location, &file_size);
  *line = GNAW_MAX(*line, 1);
  char *file = gnaw_format_text("%.*s", (int)file_size, location);
  char *path = gnaw_resolve_source_file(file, property_source);
  remove_workspace_prefix(path);
  free(file);
  return path;
}

void gnaw_format_annotation(struct gnaw_byte_buffer *out, const struct gnaw_property_result *result,
                            const struct gnaw_finding_report *finding,
                            const char *property_source) {
  unsigned long line;
  char *path = gnaw_resolve_failure_source(result, finding, property_source, &line);
  gnaw_append_markup(out, GNAW_ANNOTATION_VALUE, "::error file=", path);
  gnaw_append_format(out, ",line=%lu", line);
  gnaw_append_markup(out, GNAW_ANNOTATION_VALUE, ",title=", result->name);
  free(path);

  struct gnaw_byte_buffer message = {};
  gnaw_format_brief_finding(&message, finding);
  gnaw_append_markup(out, GNAW_ANNOTATION_TEXT, "::", message.data);
  gnaw_append_text(out, "\n");
  gnaw_free_buffer(&message);
}

void gnaw_format_step_summary(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  struct gnaw_byte_buffer text = {};
  for (size_t i = 0; i < run->properties.count; i++) {
    const struct gnaw_property_result *result = &run->properties.items[i];
    gnaw_format_property_result(&text, result, run->seed);
    for (size_t j = 0; j < result->findings.count; j++) {
      if (!gnaw_needs_full_report(result->findings.items[j])) continue;
      gnaw_format_brief_finding(&text, result->findings.items[j]);
      gnaw_append_text(&text, "\n");
    }
  }
  gnaw_format_unexecuted_checks(&text, "note: ", &run->unexecuted_checks);
  /* Markdown interprets nothing inside this element. */
  gnaw_append_markup(out, GNAW_XML_TEXT, "\n<pre>\n", gnaw_get_buffer_text(&text));
  gnaw_append_text(out, "</pre>\n");
  gnaw_free_buffer(&text);
}
