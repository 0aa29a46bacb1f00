#include "report/json.h"

#include "report/json_writer.h"
#include "report/source_files.h"

/* Raised when a key changes its meaning or is removed. */
constexpr int JSON_SCHEMA_VERSION = 1;

/* Writes the lines around `location`, if its file can be read. `coverage` may be nullptr. */
static void write_source(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                         const char *location, const enum gnaw_line_coverage *coverage) {
  struct gnaw_slice text;
  size_t file_size;
  if (!location || !gnaw_get_source_line(sources, location, 0, &text)) return;
  unsigned long line = gnaw_split_location(location, &file_size);
  gnaw_open_json(out, "source", '[');
  for (int distance = -GNAW_CONTEXT_LINE_COUNT; distance <= GNAW_CONTEXT_LINE_COUNT; distance++) {
    if (!gnaw_get_source_line(sources, location, distance, &text)) continue;
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_count(out, "line", line + (unsigned long)distance);
    gnaw_write_json_bytes(out, "text", text);
    if (distance == 0) gnaw_write_json_bool(out, "marked", true);
    enum gnaw_line_coverage state =
        coverage ? coverage[GNAW_CONTEXT_LINE_COUNT + distance] : GNAW_LINE_UNKNOWN;
    if (state != GNAW_LINE_UNKNOWN)
      gnaw_write_json_bool(out, "executed", state == GNAW_LINE_EXECUTED);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
}

static void write_sections(struct gnaw_byte_buffer *out, const gnaw_section_list *sections) {
  if (sections->count == 0) return;
  gnaw_open_json(out, "sections", '[');
  for (size_t i = 0; i < sections->count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_text(out, "title", sections->items[i].title);
    gnaw_write_json_text(out, "text", sections->items[i].text);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
}

/* Returns the failure's own location, or else that of the innermost frame that has a line. */
static const char *find_failing_line(const struct gnaw_failure_report *failure) {
  size_t file_size;
  const char *location = failure->location;
  for (size_t i = 0; !location || !gnaw_split_location(location, &file_size); i++) {
    if (i == failure->stack.count) return nullptr;
    location = failure->stack.items[i].location;
  }
  return location;
}

static void write_stack(struct gnaw_byte_buffer *out, const struct gnaw_failure_report *failure) {
  gnaw_open_json(out, "stack", '[');
  for (size_t i = 0; i < failure->stack.count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_text(out, "function", failure->stack.items[i].function);
    gnaw_write_json_text(out, "where", failure->stack.items[i].location);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
}

static void write_finding(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                          const struct gnaw_finding_report *finding) {
  const struct gnaw_failure_report *failure = &finding->failure;
  const struct gnaw_shrink_report *shrinking = &finding->shrinking;
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_text(out, "id", failure->id);
  gnaw_write_json_text(out, "kind", failure->kind);
  gnaw_write_json_text(out, "where", failure->location);
  gnaw_write_json_text(out, "summary", failure->summary);
  gnaw_write_json_text(out, "condition", failure->condition);
  gnaw_write_json_text(out, "detail", failure->detail);
  gnaw_write_json_text(out, "case", finding->case_text.data);
  gnaw_write_json_text(out, "file", finding->saved_path);
  gnaw_write_json_text(out, "replay", finding->replay_command);
  gnaw_write_json_bool(out, "flaky", finding->state == GNAW_FINDING_FLAKY);
  gnaw_write_json_bool(out, "known", finding->state == GNAW_FINDING_KNOWN);
  gnaw_write_json_bool(out, "expected", finding->is_expected);
  gnaw_write_json_texts(out, "notes", &finding->notes);
  gnaw_write_json_bytes(out, "output", gnaw_get_buffer_slice(&finding->output));
  gnaw_open_json(out, "shrink", '{');
  gnaw_write_json_count(out, "steps", shrinking->steps);
  gnaw_write_json_count(out, "executions", shrinking->executions);
  gnaw_write_json_decimal(out, "seconds", shrinking->seconds);
  gnaw_write_json_bool(out, "complete",
                       finding->state == GNAW_FINDING_CONFIRMED && shrinking->has_run &&
                           !shrinking->is_cut_short);
  gnaw_close_json(out, '}');
  write_stack(out, failure);
  write_source(out, sources, find_failing_line(failure), nullptr);
  write_sections(out, &finding->sections);
  gnaw_close_json(out, '}');
}

static void write_unexecuted_checks(struct gnaw_byte_buffer *out, const gnaw_check_list *checks) {
  gnaw_open_json(out, "unexecuted_checks", '[');
  for (size_t i = 0; i < checks->count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_text(out, "where", checks->items[i].location);
    gnaw_write_json_text(out, "condition", checks->items[i].condition);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
}

static void write_tally(struct gnaw_byte_buffer *out, const struct gnaw_case_count *count) {
  static const char *const kind_names[] = {"label", "discard", "action"};
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_text(out, "kind", kind_names[count->kind]);
  gnaw_write_json_text(out, "text", count->text);
  gnaw_write_json_text(out, "where", count->location);
  gnaw_write_json_count(out, "cases", count->cases);
  gnaw_close_json(out, '}');
}

static void write_branch(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                         const struct gnaw_branch_report *branch) {
  static const char *const advice_names[] = {[GNAW_ADVICE_SEED] = "seed",
                                             [GNAW_ADVICE_BOUND] = "bound",
                                             [GNAW_ADVICE_ALPHABET] = "alphabet",
                                             [GNAW_ADVICE_DICTIONARY] = "dictionary",
                                             [GNAW_ADVICE_SOLVER] = "solver",
                                             [GNAW_ADVICE_HARNESS] = "harness",
                                             [GNAW_ADVICE_LONGER_RUN] = "longer-run"};
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_text(out, "where", branch->location);
  gnaw_write_json_text(out, "function", branch->function);
  gnaw_write_json_count(out, "blocked_edges", branch->blocked_edge_count);
  gnaw_write_json_count(out, "hits", branch->case_count);
  gnaw_open_json(out, "operands", '[');
  for (size_t i = 0; i < 2 && branch->operands[i]; i++)
    gnaw_write_json_text(out, nullptr, branch->operands[i]);
  gnaw_close_json(out, ']');
  gnaw_write_json_texts(out, "draws", &branch->draws);
  gnaw_write_json_texts(out, "tokens", &branch->tokens);
  gnaw_write_json_text(out, "advice_kind", advice_names[branch->advice_kind]);
  gnaw_write_json_text(out, "advice", branch->advice);
  write_source(out, sources, branch->location, branch->lines);
  gnaw_close_json(out, '}');
}

static void write_draw(struct gnaw_byte_buffer *out, const struct gnaw_draw_report *draw) {
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_text(out, "name", draw->name);
  gnaw_write_json_text(out, "where", draw->location);
  gnaw_write_json_text(out, "measure", draw->measure);
  gnaw_write_json_count(out, "count", draw->count);
  gnaw_write_json_text(out, "min", draw->min);
  gnaw_write_json_text(out, "max", draw->max);
  gnaw_write_json_count(out, "unchosen_options", draw->unchosen_option_count);
  gnaw_open_json(out, "histogram", '[');
  for (size_t i = 0; i < draw->bins.count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_text(out, "text", draw->bins.items[i].text);
    gnaw_write_json_decimal(out, "fraction", draw->bins.items[i].fraction);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
  gnaw_close_json(out, '}');
}

static void write_coverage_point(struct gnaw_byte_buffer *out,
                                 const struct gnaw_coverage_point *point) {
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_count(out, "executions", point->execution_count);
  gnaw_write_json_decimal(out, "seconds", point->seconds);
  gnaw_write_json_count(out, "edges", point->edge_count);
  gnaw_close_json(out, '}');
}

static void write_explanation(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                              const struct gnaw_explanation *explanation) {
  gnaw_open_json(out, "explanation", '{');
  gnaw_write_json_count(out, "covered_edges", explanation->covered_edge_count);
  gnaw_write_json_count(out, "total_edges", explanation->total_edge_count);
  gnaw_write_json_texts(out, "limitations", &explanation->limitations);
  gnaw_write_json_texts(out, "unreached_labels", &explanation->unreached_labels);
  gnaw_write_json_texts(out, "samples", &explanation->samples);
  gnaw_open_json(out, "coverage", '[');
  for (size_t i = 0; i < explanation->coverage.count; i++)
    write_coverage_point(out, &explanation->coverage.items[i]);
  gnaw_close_json(out, ']');
  gnaw_open_json(out, "blocked_branches", '[');
  for (size_t i = 0; i < explanation->branches.count; i++)
    write_branch(out, sources, &explanation->branches.items[i]);
  gnaw_close_json(out, ']');
  gnaw_open_json(out, "draws", '[');
  for (size_t i = 0; i < explanation->draws.count; i++)
    write_draw(out, &explanation->draws.items[i]);
  gnaw_close_json(out, ']');
  gnaw_open_json(out, "slowest_cases", '[');
  for (size_t i = 0; i < explanation->slow_cases.count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_decimal(out, "seconds", explanation->slow_cases.items[i].cpu_seconds);
    gnaw_write_json_text(out, "case", explanation->slow_cases.items[i].text);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
  gnaw_close_json(out, '}');
}

static void write_proof(struct gnaw_byte_buffer *out, const struct gnaw_proof_report *proof) {
  gnaw_open_json(out, "proof", '{');
  gnaw_write_json_text(out, "verdict", proof->verdict);
  gnaw_write_json_count(out, "paths", proof->path_count);
  gnaw_write_json_texts(out, "bounds", &proof->bounds);
  gnaw_write_json_texts(out, "assumptions", &proof->assumptions);
  gnaw_close_json(out, '}');
}

static void write_property(struct gnaw_byte_buffer *out, struct gnaw_source_cache *sources,
                           const struct gnaw_property_result *result) {
  static const char *const status_names[] = {"passed", "failed", "error", "gave-up", "skipped"};
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_text(out, "name", result->name);
  gnaw_write_json_text(out, "status", status_names[result->status]);
  gnaw_write_json_text(out, "message", gnaw_get_buffer_text(&result->message));
  if (result->proof) write_proof(out, result->proof);
  gnaw_write_json_text(out, "where", result->location);
  gnaw_write_json_count(out, "replayed", result->replayed);
  gnaw_write_json_count(out, "cases", result->executed - result->discarded);
  gnaw_write_json_count(out, "discarded", result->discarded);
  gnaw_write_json_count(out, "edges", result->edge_count);
  gnaw_write_json_count(out, "corpus", result->corpus_size);
  gnaw_write_json_decimal(out, "seconds", result->seconds);
  gnaw_write_json_bool(out, "coverage_rising", gnaw_is_coverage_rising(result));
  write_unexecuted_checks(out, &result->unexecuted_checks);
  gnaw_open_json(out, "tallies", '[');
  for (size_t i = 0; i < result->counts.count; i++) write_tally(out, &result->counts.items[i]);
  gnaw_close_json(out, ']');
  gnaw_open_json(out, "failures", '[');
  for (size_t i = 0; i < result->findings.count; i++)
    if (result->findings.items[i]->state >= GNAW_FINDING_KNOWN)
      write_finding(out, sources, result->findings.items[i]);
  gnaw_close_json(out, ']');
  if (result->explanation) write_explanation(out, sources, result->explanation);
  write_sections(out, &result->sections);
  gnaw_close_json(out, '}');
}

static void write_uncalled_functions(struct gnaw_byte_buffer *out,
                                     const gnaw_function_list *functions) {
  if (functions->count == 0) return;
  gnaw_open_json(out, "uncalled_functions", '[');
  for (size_t i = 0; i < functions->count; i++) {
    gnaw_open_json(out, nullptr, '{');
    gnaw_write_json_text(out, "function", functions->items[i].function);
    gnaw_write_json_text(out, "where", functions->items[i].location);
    gnaw_write_json_count(out, "blocked_edges", functions->items[i].blocked_edge_count);
    gnaw_close_json(out, '}');
  }
  gnaw_close_json(out, ']');
}

void gnaw_format_json(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run) {
  struct gnaw_source_cache sources = {};
  gnaw_open_json(out, nullptr, '{');
  gnaw_write_json_count(out, "version", JSON_SCHEMA_VERSION);
  gnaw_write_json_count(out, "seed", run->seed);
  gnaw_open_json(out, "properties", '[');
  for (size_t i = 0; i < run->properties.count; i++)
    write_property(out, &sources, &run->properties.items[i]);
  gnaw_append_text(out, "\n]");
  gnaw_write_json_text(out, "program", run->program);
  write_unexecuted_checks(out, &run->unexecuted_checks);
  if (run->unreached_labels.count > 0)
    gnaw_write_json_texts(out, "unreached_labels", &run->unreached_labels);
  write_uncalled_functions(out, &run->uncalled_functions);
  write_sections(out, &run->sections);
  gnaw_append_text(out, "}\n");
  gnaw_free_source_cache(&sources);
}
