#include "case_format/print.h"

#include "base/value_syntax.h"
#include "case_format/parse.h"
#include "decoder/case_header.h"
#include "trace/values.h"

#include <inttypes.h>
#include <string.h>

constexpr size_t MAX_ONE_LINE_WIDTH = 100;
constexpr unsigned MAX_INDENT_LEVEL = 60;

/* Iterates over draws, spans and notes together, in the order in which they were recorded. */
struct case_printer {
  struct gnaw_byte_buffer *output;
  const struct gnaw_trace *trace;
  gnaw_address_printer *print_address;
  uint32_t draw, span, note; /* the index of the next one to print */
  unsigned indent;
};

static struct gnaw_slice make_text_slice(const char *text) {
  return (struct gnaw_slice){.data = (const uint8_t *)text, .size = strlen(text)};
}

void gnaw_print_number(struct gnaw_byte_buffer *output, const struct gnaw_trace *trace,
                       const struct gnaw_draw *draw, uint64_t value) {
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(trace, draw);
  if (metadata && metadata->formatter) {
    char text[GNAW_MAX_FORMATTED_SIZE];
    metadata->formatter->format(value, text);
    gnaw_print_quoted(output, make_text_slice(text), true);
  } else if (draw->kind == GNAW_BOOL) {
    gnaw_append_text(output, value ? "true" : "false");
  } else if (draw->kind == GNAW_DOUBLE) {
    gnaw_print_double(output, gnaw_bits_to_double(value), draw->flags & GNAW_FLOAT32);
  } else if (draw->kind == GNAW_INT) {
    gnaw_append_format(output, "%" PRId64, (int64_t)value);
  } else {
    gnaw_append_format(output, "%" PRIu64, value);
  }
}

static void print_field(struct case_printer *printer, const struct gnaw_draw *draw) {
  const char *label = gnaw_get_draw_text(printer->trace, draw);
  gnaw_append_text(printer->output, draw->site->name);
  gnaw_append_text(printer->output, ": ");
  if (gnaw_is_string(draw))
    gnaw_print_quoted(printer->output, gnaw_get_draw_content(printer->trace, draw),
                      draw->kind != GNAW_BYTES);
  else if (label)
    gnaw_print_quoted(printer->output, make_text_slice(label), true);
  else
    gnaw_print_number(printer->output, printer->trace, draw, draw->value);
}

static void start_line(struct case_printer *printer) {
  size_t width = 2 * (size_t)GNAW_MIN(printer->indent, MAX_INDENT_LEVEL);
  memset(gnaw_extend_buffer(printer->output, width), ' ', width);
}

static void print_note(struct case_printer *printer) {
  struct gnaw_byte_buffer note = {};
  gnaw_print_note(&note, printer->trace, &printer->trace->notes[printer->note++],
                  printer->print_address);
  const char *text = gnaw_get_buffer_text(&note);
  do {
    size_t length = strcspn(text, "\n");
    start_line(printer);
    size_t start = printer->output->size;
    gnaw_append_text(printer->output, "# ");
    gnaw_print_line(printer->output,
                    (struct gnaw_slice){.data = (const uint8_t *)text, .size = length});
    /* A note must not parse as the header of another case. */
    struct gnaw_slice line = {.data = (const uint8_t *)printer->output->data + start,
                              .size = printer->output->size - start};
    if (gnaw_is_case_header(line, 0)) printer->output->data[start + 1] = '#';
    gnaw_append_text(printer->output, "\n");
    text += length + (text[length] == '\n');
  } while (*text);
  gnaw_free_buffer(&note);
}

enum trace_item { NO_ITEM, DRAW_ITEM, SPAN_ITEM, NOTE_ITEM };

static enum trace_item peek_item(struct case_printer *printer, uint32_t span) {
  const struct gnaw_trace *trace = printer->trace;
  for (;; printer->draw++) {
    const struct gnaw_trace_note *note = trace->notes + printer->note;
    if (printer->note < trace->note_count && note->span == span &&
        note->draw_count <= printer->draw && note->span_count <= printer->span)
      return NOTE_ITEM;
    if (printer->span < trace->span_count && trace->spans[printer->span].parent == span &&
        trace->spans[printer->span].first <= printer->draw)
      return SPAN_ITEM;
    if (printer->draw >= trace->spans[span].end) return NO_ITEM;
    if (trace->draws[printer->draw].kind != GNAW_CONTINUE) return DRAW_ITEM;
  }
}

/* Prints the names of the draws from `first` to the last printed one that have `flag`, if any. */
static size_t print_flagged_names(const struct case_printer *printer, uint32_t first, uint8_t flag,
                                  const char *prefix) {
  size_t count = 0;
  for (uint32_t i = first; i < printer->draw; i++) {
    const struct gnaw_draw *draw = &printer->trace->draws[i];
    if (draw->flags & flag)
      gnaw_append_format(printer->output, "%s%s", count++ ? ", " : prefix, draw->site->name);
  }
  return count;
}

static void print_explanation(const struct case_printer *printer, uint32_t first) {
  size_t free_count = print_flagged_names(printer, first, GNAW_FREE_VALUE, "  # ");
  if (free_count > 0)
    gnaw_append_text(printer->output, free_count > 1 ? " do not matter" : " does not matter");
  if (print_flagged_names(printer, first, GNAW_SAMPLED_VALUE,
                          free_count > 0 ? "; other sampled values of "
                                         : "  # other sampled values of "))
    gnaw_append_text(printer->output, " also fail");
}

/* Prints a short span of draws as `{ a: 1 b: 2 }`. Returns false and prints nothing for others. */
static bool print_on_one_line(struct case_printer *printer, uint32_t span, const char *suffix) {
  struct case_printer before = *printer;
  struct gnaw_byte_buffer *output = printer->output;
  size_t start = output->size, field_count = 0;
  enum trace_item item;
  gnaw_append_text(output, "{ ");
  for (; (item = peek_item(printer, span)) == DRAW_ITEM; field_count++) {
    if (field_count > 0 && output->size - start > MAX_ONE_LINE_WIDTH) break;
    print_field(printer, &printer->trace->draws[printer->draw++]);
    gnaw_append_text(output, " ");
  }
  if (item != NO_ITEM || (field_count > 1 && output->size - start > MAX_ONE_LINE_WIDTH)) {
    gnaw_truncate_buffer(output, start);
    *printer = before;
    return false;
  }
  gnaw_append_format(output, "}%s", suffix);
  print_explanation(printer, before.draw);
  gnaw_append_text(output, "\n");
  return true;
}

static void print_items(struct case_printer *printer, uint32_t span);

/* Whether another element, drawn or padded, follows the span `element` in its repeat. */
static bool has_next_element(const struct gnaw_trace *trace, uint32_t element,
                             uint32_t element_index) {
  const struct gnaw_span *repeat = &trace->spans[trace->spans[element].parent];
  uint32_t end = trace->spans[element].end;
  return element_index + 1 < repeat->min || (end < repeat->end && trace->draws[end].value != 0);
}

static void print_braces(struct case_printer *printer, uint32_t span, const char *suffix) {
  if (print_on_one_line(printer, span, suffix)) return;
  gnaw_append_text(printer->output, "{\n");
  printer->indent++;
  print_items(printer, span);
  printer->indent--;
  start_line(printer);
  gnaw_append_format(printer->output, "}%s\n", suffix);
}

static void print_repeat(struct case_printer *printer, uint32_t span) {
  uint32_t count = 0, min = printer->trace->spans[span].min;
  if (min == 0 && peek_item(printer, span) == NO_ITEM) {
    gnaw_append_text(printer->output, ": []\n");
    return;
  }
  gnaw_append_text(printer->output, ": [\n");
  printer->indent++;
  for (enum trace_item item; (item = peek_item(printer, span)) != NO_ITEM;) {
    if (item == NOTE_ITEM) {
      print_note(printer);
      continue;
    }
    uint32_t element = printer->span++;
    start_line(printer);
    print_braces(printer, element, has_next_element(printer->trace, element, count++) ? "," : "");
  }
  /* Pads the list to `min` elements, so that it still matches once the failure is fixed. */
  if (count < min) {
    start_line(printer);
    for (; count < min; count++)
      gnaw_append_text(printer->output, count + 1 < min ? "{ }, " : "{ }");
    gnaw_append_text(printer->output, "  # not reached\n");
  }
  printer->indent--;
  start_line(printer);
  gnaw_append_text(printer->output, "]\n");
}

static void print_items(struct case_printer *printer, uint32_t span) {
  const struct gnaw_trace *trace = printer->trace;
  for (enum trace_item item; (item = peek_item(printer, span)) != NO_ITEM;) {
    if (item == NOTE_ITEM) {
      print_note(printer);
      continue;
    }
    start_line(printer);
    if (item == DRAW_ITEM) {
      const struct gnaw_draw *draw = &trace->draws[printer->draw++];
      print_field(printer, draw);
      if (draw->flags & GNAW_FREE_VALUE) gnaw_append_text(printer->output, "  # does not matter");
      if (draw->flags & GNAW_SAMPLED_VALUE)
        gnaw_append_text(printer->output, "  # other sampled values also fail");
      gnaw_append_text(printer->output, "\n");
      continue;
    }
    uint32_t child = printer->span++;
    gnaw_append_text(printer->output, trace->spans[child].site->name);
    if (trace->spans[child].kind == GNAW_SPAN_REPEAT) {
      print_repeat(printer, child);
    } else {
      gnaw_append_text(printer->output, " ");
      print_braces(printer, child, "");
    }
  }
}

void gnaw_print_symbolized_case(struct gnaw_byte_buffer *output, const char *property,
                                const struct gnaw_trace *trace,
                                gnaw_address_printer *print_address) {
  gnaw_append_format(output, "# gnaw case v%d %s\n", GNAW_CASE_VERSION, property);
  print_items(
      &(struct case_printer){
          .output = output, .trace = trace, .print_address = print_address, .span = 1},
      0);
}
