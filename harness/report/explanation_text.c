#include "report/explanation_text.h"

#include "base/text.h"
#include "base/value_syntax.h"
#include "report/source_files.h"
#include "report/text.h"
#include "system/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Appends `text` so that it cannot forge a line or control the terminal. */
static void append_displayed(struct gnaw_byte_buffer *out, const char *prefix, const char *text,
                             const char *suffix) {
  gnaw_append_text(out, prefix);
  gnaw_print_line(out, (struct gnaw_slice){(const uint8_t *)text, strlen(text)});
  gnaw_append_text(out, suffix);
}

static const char *get_plural_suffix(uint64_t count) { return count == 1 ? "" : "s"; }

static void append_branch(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                          const struct gnaw_branch_report *branch, size_t rank) {
  gnaw_append_format(out, "  %2zu.", rank);
  append_displayed(out, " ", branch->location, "");
  append_displayed(out, " in ", branch->function, "");
  gnaw_append_format(out, ": blocks %" PRIu32 " edge%s, hit by %" PRIu64 " case%s\n",
                     branch->blocked_edge_count, get_plural_suffix(branch->blocked_edge_count),
                     branch->case_count, get_plural_suffix(branch->case_count));
  struct gnaw_slice line;
  if (gnaw_get_source_line(sources, branch->location, 0, &line)) {
    while (line.size > 0 && (*line.data == ' ' || *line.data == '\t')) line.data++, line.size--;
    gnaw_append_text(out, "      | ");
    gnaw_print_line(out, line);
    gnaw_append_text(out, "\n");
  }
  if (branch->operands[0])
    gnaw_append_format(out, "      closest operands: %s and %s\n", branch->operands[0],
                       branch->operands[1]);
  for (size_t i = 0; i < branch->draws.count; i++)
    append_displayed(out, i ? "; " : "      influenced by: ", branch->draws.items[i],
                     i + 1 == branch->draws.count ? "\n" : "");
  gnaw_append_format(out, "      advice: %s\n", branch->advice);
}

static void append_draw(struct gnaw_byte_buffer *out, const struct gnaw_draw_report *draw) {
  gnaw_append_format(out, "    %s at %s: %" PRIu64 " draw%s", draw->name, draw->location,
                     draw->count, get_plural_suffix(draw->count));
  if (draw->min) gnaw_append_format(out, ", %s %s to %s", draw->measure, draw->min, draw->max);
  if (draw->unchosen_option_count > 0)
    gnaw_append_format(out, ", %" PRIu32 " option%s never chosen", draw->unchosen_option_count,
                       get_plural_suffix(draw->unchosen_option_count));
  gnaw_append_text(out, "\n");
  for (size_t i = 0; i < draw->bins.count; i++) {
    gnaw_append_text(out, "    ");
    gnaw_format_fraction_bar(out, draw->bins.items[i].fraction);
    append_displayed(out, "", draw->bins.items[i].text, "\n");
  }
}

static void append_discards(struct gnaw_byte_buffer *out,
                            const struct gnaw_property_result *result) {
  if (result->discarded > 0) gnaw_append_text(out, "\n  Discards, as shares of all executions\n");
  for (size_t i = 0; i < result->counts.count; i++) {
    const struct gnaw_case_count *count = &result->counts.items[i];
    if (count->kind != GNAW_COUNT_OF_DISCARD) continue;
    gnaw_append_text(out, "    ");
    gnaw_format_fraction_bar(out, (double)count->cases / (double)result->executed);
    gnaw_append_text(out, count->location);
    append_displayed(out, ": ", count->text, "\n");
  }
}

static void append_unreached(struct gnaw_byte_buffer *out,
                             const struct gnaw_property_result *result) {
  const char *heading = "\n  Never reached\n";
  for (size_t i = 0; i < result->counts.count; i++) {
    const struct gnaw_case_count *count = &result->counts.items[i];
    if (count->cases > 0 || count->kind == GNAW_COUNT_OF_DISCARD) continue;
    gnaw_append_text(out, heading);
    append_displayed(out, count->kind == GNAW_COUNT_OF_ACTION ? "    action " : "    label ",
                     count->text, "\n");
    heading = "";
  }
  const struct gnaw_string_list *labels = &result->explanation->unreached_labels;
  if (labels->count > 0) gnaw_append_text(out, heading);
  for (size_t i = 0; i < labels->count; i++)
    append_displayed(out, "    label ", labels->items[i], "\n");
}

static void append_slow_case(struct gnaw_byte_buffer *out, const struct gnaw_slow_case *slow_case) {
  constexpr int MAX_LINES = 4;
  constexpr int MAX_WIDTH = 100;
  gnaw_append_format(out, "    %.3f ms of CPU time\n", 1000 * slow_case->cpu_seconds);
  /* The first line is the header. */
  const char *line = strchr(slow_case->text, '\n');
  for (int count = 0; line && line[1]; count++, line = strchr(line, '\n')) {
    line++;
    int size = count < MAX_LINES ? (int)strcspn(line, "\n") : 0;
    gnaw_append_text(out, "      | ");
    gnaw_print_line(out,
                    (struct gnaw_slice){(const uint8_t *)line, (size_t)GNAW_MIN(size, MAX_WIDTH)});
    gnaw_append_text(out, size > MAX_WIDTH || count == MAX_LINES ? "...\n" : "\n");
    if (count == MAX_LINES) break;
  }
}

static void append_explanation(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                               const struct gnaw_property_result *result) {
  const struct gnaw_explanation *explanation = result->explanation;
  gnaw_append_format(out, "\nExplanation of %s", result->name);
  if (explanation->total_edge_count > 0)
    gnaw_append_format(out, ": %" PRIu32 " of the program's %" PRIu32 " edges covered",
                       explanation->covered_edge_count, explanation->total_edge_count);
  gnaw_append_text(out, "\n");
  for (size_t i = 0; i < explanation->limitations.count; i++)
    gnaw_append_format(out, "  note: %s\n", explanation->limitations.items[i]);
  if (explanation->branches.count > 0)
    gnaw_append_text(out, "\n  Blocked branches, by the code behind them\n");
  else if (explanation->total_edge_count > 0 && explanation->limitations.count == 0)
    gnaw_append_text(out, "\n  No branch that executed has uncovered code behind it.\n");
  for (size_t i = 0; i < explanation->branches.count; i++)
    append_branch(out, sources, &explanation->branches.items[i], i + 1);
  if (explanation->draws.count > 0) gnaw_append_text(out, "\n  Distribution of each draw\n");
  for (size_t i = 0; i < explanation->draws.count; i++)
    append_draw(out, &explanation->draws.items[i]);
  append_discards(out, result);
  append_unreached(out, result);
  if (explanation->slow_cases.count > 0) gnaw_append_text(out, "\n  Slowest cases\n");
  for (size_t i = 0; i < explanation->slow_cases.count; i++)
    append_slow_case(out, &explanation->slow_cases.items[i]);
}

void gnaw_print_explanations(const struct gnaw_run_result *run) {
  struct gnaw_byte_buffer out = {};
  struct gnaw_source_cache sources = {};
  for (size_t i = 0; i < run->properties.count; i++)
    if (run->properties.items[i].explanation)
      append_explanation(&out, &sources, &run->properties.items[i]);
  if (run->unreached_labels.count > 0)
    gnaw_append_text(&out, "\nLabels in other functions that no case had\n");
  for (size_t i = 0; i < run->unreached_labels.count; i++)
    append_displayed(&out, "  ", run->unreached_labels.items[i], "\n");
  if (run->uncalled_functions.count > 0)
    gnaw_append_text(&out, "\nLargest functions that no case called\n");
  for (size_t i = 0; i < run->uncalled_functions.count; i++) {
    const struct gnaw_function_report *function = &run->uncalled_functions.items[i];
    append_displayed(&out, "  ", function->function, "");
    append_displayed(&out, " at ", function->location, "");
    gnaw_append_format(&out, ": %" PRIu32 " edge%s\n", function->blocked_edge_count,
                       get_plural_suffix(function->blocked_edge_count));
  }
  gnaw_end_progress();
  fputs(gnaw_get_buffer_text(&out), stdout);
  fflush(stdout);
  gnaw_free_source_cache(&sources);
  gnaw_free_buffer(&out);
}
