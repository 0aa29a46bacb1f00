#include "triage/divergence.h"

#include "case_format/print.h"

static void append_draw_description(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                                    const struct gnaw_draw *draw) {
  bool is_repeat = draw->kind == GNAW_CONTINUE;
  const struct gnaw_span *span = &trace->spans[draw->span];
  if (is_repeat && span->kind == GNAW_SPAN_ELEMENT) span = &trace->spans[span->parent];
  gnaw_append_format(out, "'%s' at %s with bounds [", draw->site->name, draw->site->location);
  gnaw_print_number(out, trace, draw, is_repeat ? span->min : draw->min);
  gnaw_append_text(out, ", ");
  gnaw_print_number(out, trace, draw, is_repeat ? span->max : draw->max);
  gnaw_append_text(out, "]");
}

static bool have_same_constraints(const struct gnaw_draw *a, const struct gnaw_draw *b) {
  /* A failure may truncate a repeat, and so force its last flag in only one of the runs. */
  bool compares_bounds = a->kind != GNAW_CONTINUE || a->value != b->value;
  return a->kind == b->kind && a->site->name_hash == b->site->name_hash &&
         (!compares_bounds || (a->min == b->min && a->max == b->max));
}

char *gnaw_describe_divergence(const struct gnaw_trace *first, const struct gnaw_trace *second) {
  for (uint32_t i = 0; i < first->draw_count && i < second->draw_count; i++) {
    if (have_same_constraints(&first->draws[i], &second->draws[i])) continue;
    struct gnaw_byte_buffer description = {};
    gnaw_append_format(&description, "the runs diverged at draw %u, which was ", i + 1);
    append_draw_description(&description, first, &first->draws[i]);
    gnaw_append_text(&description, ", and then ");
    append_draw_description(&description, second, &second->draws[i]);
    return description.data;
  }
  return nullptr;
}
