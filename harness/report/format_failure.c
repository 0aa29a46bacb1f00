#include "report/format_failure.h"

#include "base/value_syntax.h"

#include <inttypes.h>
#include <string.h>

struct line_layout {
  const char *prefix;
  size_t max_lines, max_width;
};

static const struct line_layout detail_layout = {"  ", SIZE_MAX, SIZE_MAX};
static const struct line_layout case_excerpt_layout = {"  | ", 16, 120};
static const struct line_layout output_layout = {"  | ", 40, 400};
static const struct line_layout sanitizer_layout = {"  ", 120, 400};
constexpr size_t MAX_STACK_LINES = 16;
constexpr size_t MAX_PRINTED_CASE_SIZE = 1 << 20;

/* Keeps lines from both ends of a long text. Each is escaped so that it cannot forge another. */
static void append_lines(struct gnaw_byte_buffer *out, const struct line_layout *layout,
                         const char *text, size_t size) {
  const char *end = text + size;
  size_t line_count = size > 0 && end[-1] != '\n', half = layout->max_lines / 2;
  for (const char *cursor = text; cursor < end; cursor++) line_count += *cursor == '\n';
  for (size_t line = 0; text < end; line++) {
    const char *newline = memchr(text, '\n', (size_t)(end - text));
    size_t length = (size_t)((newline ? newline : end) - text);
    if (line_count <= layout->max_lines || line < half || line >= line_count - half) {
      gnaw_append_text(out, layout->prefix);
      gnaw_print_line(
          out, (struct gnaw_slice){(const uint8_t *)text, GNAW_MIN(length, layout->max_width)});
      if (length > layout->max_width)
        gnaw_append_format(out, "... (%zu more bytes)", length - layout->max_width);
      gnaw_append_text(out, "\n");
    } else if (line == half) {
      gnaw_append_format(out, "%s... (%zu more lines)\n", layout->prefix, line_count - 2 * half);
    }
    text += length + 1;
  }
}

void gnaw_format_failure_details(struct gnaw_byte_buffer *out,
                                 const struct gnaw_failure_report *failure) {
  const char *condition = failure->condition, *detail = failure->detail;
  /* The condition of GNAW_FAIL is its format string, which the detail shows filled in. */
  if (!*detail || strncmp(detail, condition, strcspn(condition, "%")) != 0)
    append_lines(out, &detail_layout, condition, strlen(condition));
  append_lines(out, &detail_layout, detail, strlen(detail));
}

static void append_stack(struct gnaw_byte_buffer *out, const struct gnaw_failure_report *failure) {
  if (failure->stack.count > 0) gnaw_append_text(out, "\nStack:\n");
  for (size_t i = 0; i < failure->stack.count && i < MAX_STACK_LINES; i++)
    gnaw_append_format(out, "  #%zu %s %s\n", i, failure->stack.items[i].function,
                       failure->stack.items[i].location);
  if (failure->stack.count > MAX_STACK_LINES) gnaw_append_text(out, "  ...\n");
}

/* Omits the frames from which gnaw calls a property. */
static void append_sanitizer_report(struct gnaw_byte_buffer *out, const char *report,
                                    const char *end) {
  const char *summary = strstr(report, "\nSUMMARY: ");
  if (summary) end = summary + 1 + strcspn(summary + 1, "\n");
  struct gnaw_byte_buffer filtered = {};
  for (const char *frame; (frame = strstr(report, " gnaw_assert_case")) && frame < end;) {
    const char *line = frame, *stack_end = strstr(frame, "\n\n");
    while (line > report && *line != '\n') line--;
    gnaw_append_bytes(&filtered, report, (size_t)(line - report));
    report = stack_end && stack_end < end ? stack_end : end;
  }
  gnaw_append_bytes(&filtered, report, (size_t)(end - report));
  gnaw_append_text(out, "\n");
  append_lines(out, &sanitizer_layout, gnaw_get_buffer_text(&filtered), filtered.size);
  gnaw_free_buffer(&filtered);
}

/* Returns where a sanitizer printed the failure's detail in the output, or nullptr. */
static const char *find_sanitizer_line(const struct gnaw_finding_report *finding) {
  const char *detail = finding->failure.detail, *output = gnaw_get_buffer_text(&finding->output);
  if (!strstr(detail, "Sanitizer: ") && !strstr(detail, "runtime error: ")) return nullptr;
  const char *line = memmem(output, finding->output.size, detail, strlen(detail));
  while (line && line > output && line[-1] != '\n' && *detail != '=') line--;
  return line;
}

/* Returns where the output has a sanitizer's report of several lines, or nullptr. */
static const char *find_sanitizer_report(const struct gnaw_finding_report *finding) {
  return strstr(finding->failure.detail, "Sanitizer: ") ? find_sanitizer_line(finding) : nullptr;
}

static void append_diagnostics(struct gnaw_byte_buffer *out,
                               const struct gnaw_finding_report *finding) {
  struct gnaw_slice bytes = gnaw_get_buffer_slice(&finding->output);
  const char *output = (const char *)bytes.data, *end = output + bytes.size;
  const char *report = find_sanitizer_report(finding), *own_end = find_sanitizer_line(finding);
  while (report && own_end > output && (own_end[-1] == '=' || own_end[-1] == '\n')) own_end--;
  if (!own_end) own_end = end;
  if (own_end > output) gnaw_append_text(out, "\nOutput of this case:\n");
  append_lines(out, &output_layout, output, (size_t)(own_end - output));
  if (report) append_sanitizer_report(out, report, end);
  /* The sanitizer's report has the stack, if the sanitizer could symbolize it. */
  const struct gnaw_failure_report *failure = &finding->failure;
  if (!report || failure->stack.count == 0 || !strstr(report, failure->stack.items[0].function))
    append_stack(out, failure);
}

static void append_case_heading(struct gnaw_byte_buffer *out,
                                const struct gnaw_finding_report *finding) {
  const struct gnaw_shrink_report *shrinking = &finding->shrinking;
  if (finding->case_count > 1)
    gnaw_append_format(out,
                       "\nThe last case passes alone: it depends on state that earlier cases leave "
                       "behind.\nThese %zu replay together, in order.\n",
                       finding->case_count);
  if (!shrinking->has_run) {
    gnaw_append_text(out, "\nFailing case, not shrunk:\n\n");
    return;
  }
  bool is_interrupted = finding->state == GNAW_FINDING_UNCONFIRMED;
  gnaw_append_format(out, "\n%s (%" PRIu64 " shrink steps, %" PRIu64 " runs, %.3f s%s):\n\n",
                     is_interrupted || shrinking->is_cut_short ? "Smallest case so far"
                                                               : "Minimal case",
                     shrinking->steps, shrinking->executions, shrinking->seconds,
                     is_interrupted            ? "; interrupted"
                     : shrinking->is_cut_short ? "; the shrinking budget cut it short"
                                               : "");
}

static void append_cases(struct gnaw_byte_buffer *out, const struct gnaw_finding_report *finding) {
  append_case_heading(out, finding);
  if (finding->case_text.size > MAX_PRINTED_CASE_SIZE && finding->saved_path)
    append_lines(out, &case_excerpt_layout, finding->case_text.data, finding->case_text.size);
  else
    gnaw_append_text(out, finding->case_text.data);
  if (finding->shrinking.steps == 0 || finding->state == GNAW_FINDING_FLAKY || finding->is_expected)
    return;
  const char *values = strchr(finding->original_case_text.data, '\n') + 1;
  gnaw_append_text(out, "\nOriginal case:\n");
  append_lines(out, &case_excerpt_layout, values, strlen(values));
}

void gnaw_format_finding(struct gnaw_byte_buffer *out, const char *property_name, uint64_t seed,
                         const struct gnaw_finding_report *finding) {
  const struct gnaw_failure_report *failure = &finding->failure;
  gnaw_append_format(out, "%s %s: %s\n", finding->is_expected ? "FOUND" : "FAIL", property_name,
                     failure->summary);
  if (!find_sanitizer_report(finding)) gnaw_format_failure_details(out, failure);
  if (finding->state == GNAW_FINDING_FLAKY)
    gnaw_append_format(out, "\nThis failure is flaky: %s.\n", finding->flakiness);
  if (finding->suggests_sanitizer)
    gnaw_append_text(out,
                     "\nSuch a crash often comes from memory that was corrupted earlier. Build "
                     "with\n-fsanitize=address to catch the corruption itself.\n");
  append_cases(out, finding);
  append_diagnostics(out, finding);
  gnaw_append_text(out, "\n");
  if (finding->is_expected) return;
  gnaw_append_format(out, "bug:    %s: %s\nseed:   %" PRIu64 "\n", property_name, failure->id,
                     seed);
  if (finding->source_path) gnaw_append_format(out, "from:   %s\n", finding->source_path);
  if (finding->saved_path) gnaw_append_format(out, "saved:  %s\n", finding->saved_path);
  if (finding->replay_command) gnaw_append_format(out, "replay: %s\n", finding->replay_command);
  if (finding->save_error)
    gnaw_append_format(
        out,
        "The case could not be saved in %s.\nTo replay it, copy it from above into a .case file.\n",
        finding->save_error);
  gnaw_append_text(out, "\n");
}

void gnaw_format_brief_finding(struct gnaw_byte_buffer *out,
                               const struct gnaw_finding_report *finding) {
  constexpr size_t max_size = 4000;
  size_t start = out->size;
  gnaw_append_format(out, "%s\n", finding->failure.summary);
  gnaw_format_failure_details(out, &finding->failure);
  gnaw_append_text(out, gnaw_get_buffer_text(&finding->case_text));
  gnaw_truncate_buffer(out, GNAW_MIN(out->size, start + max_size));
}
