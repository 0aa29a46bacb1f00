#include "trace/trace.h"

#include <stdlib.h>
#include <string.h>

static size_t round_up_to_word(size_t size) { return (size + 7) & ~(size_t)7; }

static void *copy_section(char **next, const void *section, size_t size) {
  void *start = *next;
  if (size > 0) memcpy(start, section, size);
  *next += round_up_to_word(size);
  return start;
}

void gnaw_print_note(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                     const struct gnaw_trace_note *note, gnaw_address_printer *print_address) {
  gnaw_append_text(out, trace->metadata_buffer + note->text_offset);
  if (!note->code_address || !print_address) return;
  gnaw_append_text(out, " in ");
  print_address(out, note->code_address);
}

void gnaw_copy_trace(struct gnaw_trace *copy, const struct gnaw_trace *trace) {
  size_t draws = trace->draw_count * sizeof *trace->draws;
  size_t spans = trace->span_count * sizeof *trace->spans;
  size_t notes = trace->note_count * sizeof *trace->notes;
  size_t size = round_up_to_word(draws) + round_up_to_word(spans) + round_up_to_word(notes) +
                round_up_to_word(trace->metadata_size) + round_up_to_word(trace->choices_size);
  size_t capacity = copy->capacity;
  char *next = gnaw_grow_array(copy->draws, &capacity, size, 1);
  *copy = *trace;
  copy->capacity = capacity;
  copy->draws = copy_section(&next, trace->draws, draws);
  copy->spans = copy_section(&next, trace->spans, spans);
  copy->notes = copy_section(&next, trace->notes, notes);
  copy->metadata_buffer = copy_section(&next, trace->metadata_buffer, trace->metadata_size);
  copy->choices = copy_section(&next, trace->choices, trace->choices_size);
}

void gnaw_free_trace(struct gnaw_trace *copy) {
  free(copy->draws);
  *copy = (struct gnaw_trace){};
}
