/* The cases form a tree, whose root has every value at its simplest. A child advances one value, at
 * or after the one that its parent advanced, and omits the remaining choice bytes, which decode to
 * the simplest values. Every case has one parent, so none repeats, and breadth-first order visits
 * small cases first. A string counts as its length followed by its characters. */
#include "enumerator/enumerator.h"

#include "enumerator/successor_edits.h"
#include "trace/successor.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_FRONTIER_BYTES = 64 << 20;

/* An executed case whose children are pending. Its edits, their texts and its choice bytes follow.
 */
struct frontier_node {
  struct frontier_node *next;
  uint32_t edit_count, applied_count, texts_size, choices_size;
};

struct gnaw_enumerator {
  bool has_skipped_values;
  struct frontier_node *oldest, *newest;
  size_t frontier_bytes, max_frontier_bytes;
  struct gnaw_byte_buffer choices;
  struct gnaw_successor_edits edits;
  bool is_ready; /* `choices` has not been returned yet */
  bool is_depth_first;
  const struct gnaw_site *largest_domain;
  uint64_t largest_domain_size;
  bool is_measured[GNAW_MAX_SITES]; /* for normalized strings, whose estimate is expensive */
};

struct gnaw_enumerator *gnaw_create_bounded_enumerator(size_t max_frontier_bytes) {
  struct gnaw_enumerator *enumerator = gnaw_allocate(1, sizeof *enumerator);
  enumerator->max_frontier_bytes = max_frontier_bytes;
  enumerator->is_ready = true;
  return enumerator;
}

struct gnaw_enumerator *gnaw_create_enumerator(void) {
  return gnaw_create_bounded_enumerator(MAX_FRONTIER_BYTES);
}

void gnaw_set_value_iterator(struct gnaw_enumerator *enumerator,
                             const struct gnaw_value_iterator *iterator) {
  enumerator->edits.iterator = iterator;
}

static size_t get_node_size(const struct frontier_node *node) {
  return sizeof *node + node->edit_count * sizeof(struct gnaw_successor_edit) + node->texts_size +
         node->choices_size;
}

static void drop_oldest_case(struct gnaw_enumerator *enumerator) {
  struct frontier_node *oldest = enumerator->oldest;
  enumerator->oldest = oldest->next;
  enumerator->frontier_bytes -= get_node_size(oldest);
  free(oldest);
}

void gnaw_free_enumerator(struct gnaw_enumerator *enumerator) {
  if (!enumerator) return;
  while (enumerator->oldest) drop_oldest_case(enumerator);
  gnaw_free_successor_edits(&enumerator->edits);
  gnaw_free_buffer(&enumerator->choices);
  free(enumerator);
}

bool gnaw_get_next_enumerated_input(struct gnaw_enumerator *enumerator, struct gnaw_input *input) {
  if (!enumerator->is_ready) {
    struct frontier_node *parent = enumerator->oldest;
    if (!parent) return false;
    const struct gnaw_successor_edit *edits = (const void *)(parent + 1);
    const struct gnaw_successor_edit *edit = &edits[parent->edit_count - ++parent->applied_count];
    const char *texts = (const void *)(edits + parent->edit_count);
    gnaw_apply_successor_edit(&enumerator->choices, texts + parent->texts_size, texts, edit);
    enumerator->edits.min_position = edit->position;
    enumerator->is_depth_first = enumerator->frontier_bytes > enumerator->max_frontier_bytes;
    if (parent->applied_count == parent->edit_count) drop_oldest_case(enumerator);
  }
  enumerator->is_ready = false;
  *input = (struct gnaw_input){.bytes = gnaw_get_buffer_slice(&enumerator->choices)};
  return true;
}

static void record_domain(struct gnaw_enumerator *enumerator, const struct gnaw_site *site,
                          uint64_t value_count) {
  if (value_count <= enumerator->largest_domain_size) return;
  enumerator->largest_domain = site;
  enumerator->largest_domain_size = value_count;
}

static void record_domains(struct gnaw_enumerator *enumerator, const struct gnaw_trace *trace) {
  for (size_t i = 0; i < trace->draw_count; i++) {
    const struct gnaw_draw *draw = &trace->draws[i];
    if (draw->kind == GNAW_CONTINUE || (draw->flags & GNAW_OBJECT_ID)) continue;
    if (!(draw->flags & GNAW_HAS_NORMALIZER))
      record_domain(enumerator, draw->site,
                    gnaw_count_values(draw, gnaw_get_draw_text(trace, draw)));
    else if (!enumerator->is_measured[draw->site->id])
      record_domain(enumerator, draw->site, gnaw_estimate_string_count(trace, draw));
    enumerator->is_measured[draw->site->id] = true;
  }
  for (size_t i = 1; i < trace->span_count; i++) {
    const struct gnaw_span *span = &trace->spans[i];
    if (span->kind != GNAW_SPAN_REPEAT) continue;
    record_domain(enumerator, span->site,
                  span->max == UINT32_MAX ? UINT64_MAX : span->max - span->min + 1);
  }
}

static void enqueue_case(struct gnaw_enumerator *enumerator, const struct gnaw_trace *trace) {
  const struct gnaw_successor_edits *edits = &enumerator->edits;
  struct frontier_node head = {nullptr, (uint32_t)edits->list.count, 0, (uint32_t)edits->texts.size,
                               trace->choices_size};
  struct frontier_node *node = gnaw_allocate(1, get_node_size(&head));
  *node = head;
  char *next = mempcpy(node + 1, edits->list.items, edits->list.count * sizeof *edits->list.items);
  memcpy(mempcpy(next, edits->texts.data, edits->texts.size), trace->choices, trace->choices_size);
  *(enumerator->oldest ? &enumerator->newest->next : &enumerator->oldest) = node;
  enumerator->newest = node;
  enumerator->frontier_bytes += get_node_size(node);
}

void gnaw_add_enumerated_trace(struct gnaw_enumerator *enumerator, const struct gnaw_trace *trace) {
  struct gnaw_successor_edits *edits = &enumerator->edits;
  if (enumerator->largest_domain_size < UINT64_MAX && !edits->iterator)
    record_domains(enumerator, trace);
  for (size_t i = 0; i < trace->draw_count; i++)
    if (gnaw_get_string_operations(trace, &trace->draws[i])) enumerator->has_skipped_values = true;
  gnaw_list_successor_edits(edits, trace);
  if (edits->list.count == 0) return;
  /* Depth-first order counts through the positions from `min_position` on, the last one fastest. */
  enumerator->is_ready = enumerator->is_depth_first;
  if (enumerator->is_depth_first)
    gnaw_apply_successor_edit(&enumerator->choices, trace->choices, edits->texts.data,
                              &edits->list.items[edits->list.count - 1]);
  else
    enqueue_case(enumerator, trace);
}

bool gnaw_has_skipped_values(const struct gnaw_enumerator *enumerator) {
  return enumerator->has_skipped_values;
}

const struct gnaw_site *gnaw_get_largest_domain(const struct gnaw_enumerator *enumerator,
                                                uint64_t *value_count) {
  *value_count = enumerator->largest_domain_size;
  return enumerator->largest_domain;
}
