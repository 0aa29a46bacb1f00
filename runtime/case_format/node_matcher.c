#include "case_format/node_matcher.h"

#include <stdlib.h>
#include <string.h>

/* Names are measured and compared without libc, whose calls a fuzzer would log as comparisons. */
uint64_t gnaw_hash_child_name(uint32_t parent, const char *name) {
  return gnaw_hash_bytes(name, gnaw_measure_identifier(name, SIZE_MAX)) + gnaw_mix_bits(parent);
}

static bool is_child_named(const struct gnaw_case *parsed, const struct gnaw_node *node,
                           uint32_t parent, const char *name) {
  const char *node_name = gnaw_get_node_name(parsed, node);
  size_t length = gnaw_measure_identifier(name, SIZE_MAX);
  return node->parent == parent && gnaw_measure_identifier(node_name, SIZE_MAX) == length &&
         gnaw_are_bytes_equal(node_name, name, length);
}

/* Returns the slot that holds, or would hold, the first child of `parent` named `name`. */
static struct gnaw_hash_slot *find_name_slot(const struct gnaw_node_matcher *matcher,
                                             uint32_t parent, const char *name) {
  const struct gnaw_case *parsed = matcher->parsed;
  for (uint64_t key = gnaw_hash_child_name(parent, name);; key++) {
    struct gnaw_hash_slot *slot =
        gnaw_find_hash_slot(matcher->name_slots.items, matcher->name_slots.count, key);
    slot->key = key;
    if (!slot->value || is_child_named(parsed, &parsed->nodes.items[slot->value], parent, name))
      return slot;
  }
}

#define RESIZE_AND_ZERO(vector, size)                                                              \
  ((vector)->count = (size),                                                                       \
   (vector)->items = gnaw_grow_array((vector)->items, &(vector)->capacity, (vector)->count,        \
                                     sizeof *(vector)->items),                                     \
   memset((vector)->items, 0, (vector)->count * sizeof *(vector)->items))

void gnaw_reset_node_matcher(struct gnaw_node_matcher *matcher, const struct gnaw_case *parsed) {
  size_t slot_count = 16;
  while (slot_count < 2 * parsed->nodes.count) slot_count *= 2;
  matcher->parsed = parsed;
  RESIZE_AND_ZERO(&matcher->name_slots, slot_count);
  RESIZE_AND_ZERO(&matcher->states, parsed->nodes.count);
  for (uint32_t i = (uint32_t)parsed->nodes.count - 1; i > 0; i--) {
    const struct gnaw_node *node = &parsed->nodes.items[i];
    if (!node->name) continue;
    struct gnaw_hash_slot *slot =
        find_name_slot(matcher, node->parent, gnaw_get_node_name(parsed, node));
    matcher->states.items[i].next_same_name = (uint32_t)slot->value;
    slot->value = matcher->states.items[i].next_unread = i;
  }
  matcher->states.items[0].is_read = true;
  matcher->span_nodes.count = 0;
  GNAW_PUSH(&matcher->span_nodes, 0);
}

#undef RESIZE_AND_ZERO

void gnaw_free_node_matcher(struct gnaw_node_matcher *matcher) {
  free(matcher->states.items);
  free(matcher->name_slots.items);
  free(matcher->span_nodes.items);
  *matcher = (struct gnaw_node_matcher){};
}

static const struct gnaw_node *read_named_child(struct gnaw_node_matcher *matcher, uint32_t parent,
                                                const struct gnaw_site *site) {
  if (parent == GNAW_NO_NODE) return nullptr;
  struct gnaw_node_state *states = matcher->states.items;
  uint32_t first = (uint32_t)find_name_slot(matcher, parent, site->name)->value;
  uint32_t index = first ? states[first].next_unread : 0;
  if (index == 0) {
    if (!states[parent].first_defaulted) states[parent].first_defaulted = site;
    return nullptr;
  }
  states[first].next_unread = states[index].next_same_name;
  states[index].is_read = true;
  return &matcher->parsed->nodes.items[index];
}

static const struct gnaw_node *read_next_element(struct gnaw_node_matcher *matcher, uint32_t list) {
  const struct gnaw_node *nodes = matcher->parsed->nodes.items;
  if (list == GNAW_NO_NODE || nodes[list].count == 0) return nullptr;
  struct gnaw_node_state *states = matcher->states.items;
  uint32_t element = states[list].last_element ? nodes[states[list].last_element].next : list + 1;
  if (element == 0) return nullptr;
  states[list].last_element = element;
  states[element].is_read = true;
  return &nodes[element];
}

static bool has_span_type(const struct gnaw_span *span, const struct gnaw_node *node) {
  return node->type == (span->kind == GNAW_SPAN_REPEAT ? GNAW_NODE_LIST : GNAW_NODE_GROUP);
}

const struct gnaw_node *gnaw_match_next_span(struct gnaw_node_matcher *matcher,
                                             const struct gnaw_span *span) {
  uint32_t parent = matcher->span_nodes.items[span->parent];
  const struct gnaw_node *node = span->kind == GNAW_SPAN_ELEMENT
                                     ? read_next_element(matcher, parent)
                                     : read_named_child(matcher, parent, span->site);
  GNAW_PUSH(&matcher->span_nodes, node && has_span_type(span, node)
                                      ? (uint32_t)(node - matcher->parsed->nodes.items)
                                      : GNAW_NO_NODE);
  return node;
}

const struct gnaw_node *gnaw_match_draw(struct gnaw_node_matcher *matcher,
                                        const struct gnaw_draw *draw) {
  return read_named_child(matcher, matcher->span_nodes.items[draw->span], draw->site);
}

bool gnaw_is_span_satisfied(const struct gnaw_span *span, const struct gnaw_node *node) {
  return has_span_type(span, node) &&
         (span->kind != GNAW_SPAN_REPEAT || (node->count >= span->min && node->count <= span->max));
}
