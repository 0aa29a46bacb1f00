#include "shrinker/regular_sequences.h"

#include "trace/successor.h"

#include <stdlib.h>

constexpr size_t MIN_REGULAR_RUN = 16;

struct sequence_run {
  const struct gnaw_sequence *last;
  size_t length;
};

static bool continues_run(const struct gnaw_trace *trace, const struct gnaw_sequence *last,
                          const struct gnaw_sequence *next, struct gnaw_byte_buffer *successor) {
  if (gnaw_are_slices_equal(gnaw_get_draw_choices(trace, last->first, last->end),
                            gnaw_get_draw_choices(trace, next->first, next->end)))
    return true;
  if (last->kind != GNAW_SEQUENCE_STRING || next->kind != GNAW_SEQUENCE_STRING ||
      next->count - last->count > 1)
    return false;
  const struct gnaw_draw *draw = &trace->draws[next->first];
  struct gnaw_slice content = gnaw_get_draw_content(trace, &trace->draws[last->first]);
  gnaw_truncate_buffer(successor, 0);
  gnaw_append_bytes(successor, content.data, content.size);
  return gnaw_advance_string(trace, draw, successor) &&
         gnaw_are_slices_equal(gnaw_get_buffer_slice(successor),
                               gnaw_get_draw_content(trace, draw));
}

/* It includes the flag of an element that `sequence` starts, so that it covers deleting that. */
static struct gnaw_choice_range get_sequence_range(const struct gnaw_trace *trace,
                                                   const struct gnaw_sequence *sequence) {
  uint32_t first = sequence->first;
  first -= first > 0 && trace->draws[first - 1].kind == GNAW_CONTINUE &&
           trace->draws[first - 1].value == 1;
  return (struct gnaw_choice_range){(uint32_t)gnaw_get_choice_offset(trace, first),
                                    (uint32_t)gnaw_get_choice_offset(trace, sequence->end)};
}

static int compare_choice_ranges(const void *left, const void *right) {
  const struct gnaw_choice_range *a = left, *b = right;
  return (a->from > b->from) - (a->from < b->from);
}

void gnaw_find_unsampled_ranges(struct gnaw_shrinker *shrinker) {
  auto ranges = &shrinker->unsampled_ranges;
  auto sequences = &shrinker->structure.sequences;
  ranges->count = 0;
  if (sequences->count <= MIN_REGULAR_RUN) return;
  GNAW_VECTOR(struct sequence_run) runs_by_site = {};
  struct gnaw_byte_buffer successor = {};
  for (size_t i = 0; i < sequences->count; i++) {
    const struct gnaw_sequence *sequence = &sequences->items[i];
    while (runs_by_site.count <= sequence->site->id)
      GNAW_PUSH(&runs_by_site, (struct sequence_run){});
    struct sequence_run *run = &runs_by_site.items[sequence->site->id];
    if (!run->last || !continues_run(&shrinker->base, run->last, sequence, &successor))
      run->length = 0;
    /* The sample is the start of the run, those at powers of two, and the last. */
    if (run->length > MIN_REGULAR_RUN && (run->length & (run->length - 1)) != 0)
      GNAW_PUSH(ranges, get_sequence_range(&shrinker->base, run->last));
    *run = (struct sequence_run){sequence, run->length + 1};
  }
  if (ranges->count > 0)
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_choice_ranges);
  free(runs_by_site.items);
  gnaw_free_buffer(&successor);
}

static int locate_edit(const void *key, const void *element) {
  const struct gnaw_candidate_edit *edit = key;
  const struct gnaw_choice_range *range = element;
  return edit->from < range->from ? -1 : edit->to > range->to;
}

bool gnaw_are_edits_unsampled(const struct gnaw_shrinker *shrinker) {
  auto ranges = &shrinker->unsampled_ranges;
  for (size_t i = 0; i < shrinker->edits.count; i++)
    if (ranges->count == 0 || !bsearch(&shrinker->edits.items[i], ranges->items, ranges->count,
                                       sizeof *ranges->items, locate_edit))
      return false;
  return true;
}
