#include "commands/reproducer/value_table.h"

#include "base/value_syntax.h"
#include "case_format/print.h"
#include "commands/reproducer/c_literals.h"
#include "commands/reproducer/c_tokens.h"
#include "trace/values.h"

#include <stdlib.h>

/* Returns the indentation of the row. */
static int begin_value_row(struct gnaw_byte_buffer *out, size_t depth, const char *type,
                           const char *name) {
  constexpr size_t MAX_INDENTED_DEPTH = 20;
  int indent = 2 + 2 * (int)GNAW_MIN(depth, MAX_INDENTED_DEPTH);
  gnaw_append_format(out, "%*sREPRO_%s(\"%s\", ", indent, "", type, name);
  return indent;
}

static void print_text_row(struct gnaw_byte_buffer *out, size_t depth, const char *name,
                           struct gnaw_slice text) {
  gnaw_print_c_string(out, text, begin_value_row(out, depth, "TEXT", name) + 4);
  gnaw_append_text(out, "),\n");
}

static void print_count_row(struct gnaw_byte_buffer *out, size_t depth, const char *name,
                            uint32_t count) {
  begin_value_row(out, depth, "INTEGER", name);
  gnaw_append_format(out, "%u), /* iterations */\n", count);
}

static void print_draw_row(struct gnaw_byte_buffer *out, size_t depth,
                           const struct gnaw_trace *trace, const struct gnaw_draw *draw) {
  const char *name = draw->site->name, *label = gnaw_get_draw_text(trace, draw);
  if (gnaw_is_string(draw) || label) {
    print_text_row(out, depth, name,
                   gnaw_is_string(draw) ? gnaw_get_draw_content(trace, draw)
                                        : gnaw_slice_c_text(label));
    return;
  }
  begin_value_row(out, depth, draw->kind == GNAW_DOUBLE ? "REAL" : "INTEGER", name);
  if (draw->kind == GNAW_DOUBLE)
    gnaw_print_c_real(out, gnaw_bits_to_double(draw->value), draw->flags & GNAW_FLOAT32);
  else if (draw->kind == GNAW_BOOL)
    gnaw_print_number(out, trace, draw, draw->value);
  else
    gnaw_print_c_integer(out, draw->value, draw->kind == GNAW_INT);
  gnaw_append_text(out, "),");
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  if (metadata && metadata->formatter) {
    gnaw_append_text(out, " /* ");
    gnaw_print_number(out, trace, draw, draw->value);
    gnaw_append_text(out, " */");
  }
  gnaw_append_text(out, "\n");
}

struct span_summary {
  uint32_t depth, element_count;
  const struct gnaw_record *result; /* replaces the span's draws; or nullptr */
};

/* Returns an array to be released with free. */
static struct span_summary *summarize_spans(const struct gnaw_trace *trace,
                                            const struct gnaw_recording *recording) {
  struct span_summary *summaries = gnaw_allocate(trace->span_count + 1, sizeof *summaries);
  for (const struct gnaw_record *record = nullptr;
       (record = gnaw_get_next_record(recording, record));)
    if (record->kind == GNAW_RECORD_KIND_SPAN_RESULT && record->number < trace->span_count)
      summaries[record->number].result = record;
  for (uint32_t i = 1; i < trace->span_count; i++) {
    struct span_summary *parent = &summaries[trace->spans[i].parent];
    bool is_element = trace->spans[i].kind == GNAW_SPAN_ELEMENT;
    summaries[i].depth = parent->depth + !is_element;
    parent->element_count += is_element;
  }
  return summaries;
}

void gnaw_print_trace_values(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                             const struct gnaw_recording *recording) {
  struct span_summary *summaries = summarize_spans(trace, recording);
  gnaw_append_text(out, "{\n");
  for (uint32_t draw_index = 0, span_index = 1; draw_index <= trace->draw_count; draw_index++) {
    for (; span_index < trace->span_count && trace->spans[span_index].first <= draw_index;
         span_index++) {
      const struct gnaw_span *span = &trace->spans[span_index];
      const struct span_summary *summary = &summaries[span_index];
      if (summary->result)
        print_text_row(out, summary->depth - 1, span->site->name,
                       gnaw_get_record_bytes(summary->result));
      if (span->kind == GNAW_SPAN_REPEAT)
        print_count_row(out, summary->depth - 1, span->site->name,
                        GNAW_MAX(summary->element_count, span->min));
    }
    const struct gnaw_draw *draw = &trace->draws[draw_index];
    if (draw_index < trace->draw_count && draw->kind != GNAW_CONTINUE &&
        !summaries[draw->span].result)
      print_draw_row(out, summaries[draw->span].depth, trace, draw);
  }
  gnaw_append_text(out, "  REPRO_END\n}");
  free(summaries);
}

static void print_word_row(struct gnaw_byte_buffer *out, const char *name, const char *word) {
  bool is_negative;
  uint64_t magnitude;
  double real;
  bool is_integer = gnaw_parse_integer(word, &is_negative, &magnitude);
  bool is_real = !is_integer && gnaw_parse_double(word, false, &real);
  begin_value_row(out, 0, is_real ? "REAL" : "INTEGER", name);
  if (is_integer)
    gnaw_print_c_integer(out, is_negative ? -magnitude : magnitude, is_negative);
  else if (is_real)
    gnaw_print_c_real(out, real, false);
  else
    gnaw_append_text(out, strcmp(word, "true") == 0 ? "true" : "false");
  gnaw_append_text(out, "),\n");
}

void gnaw_print_case_values(struct gnaw_byte_buffer *out, const struct gnaw_case *parsed) {
  gnaw_append_text(out, "{\n");
  for (size_t i = 1; i < parsed->nodes.count; i++) {
    const struct gnaw_node *node = &parsed->nodes.items[i];
    const char *name = gnaw_get_node_name(parsed, node);
    if (node->type == GNAW_NODE_LIST) print_count_row(out, 0, name, node->count);
    if (node->type == GNAW_NODE_QUOTED)
      print_text_row(out, 0, name, gnaw_get_node_value(parsed, node));
    if (node->type == GNAW_NODE_WORD)
      print_word_row(out, name, (const char *)gnaw_get_node_value(parsed, node).data);
  }
  gnaw_append_text(out, "  REPRO_END\n}");
}
