#include "mutator/draw_ranges.h"

/* The limit keeps a search in a long input cheaper than copying it. */
constexpr uint32_t MAX_SEARCH_STEPS = 256;

const struct gnaw_structure *gnaw_get_cached_structure(struct gnaw_structure_cache *cache,
                                                       const struct gnaw_trace *trace) {
  /* The counts keep every index in bounds, also for a property that is not deterministic. */
  uint64_t hash = gnaw_hash_bytes(trace->choices, trace->choices_size) +
                  ((uint64_t)trace->draw_count << 32 | trace->span_count);
  if (hash != cache->hash) gnaw_infer_structure(&cache->structure, trace);
  cache->structure.trace = trace;
  cache->hash = hash;
  return &cache->structure;
}

struct gnaw_draw_range gnaw_get_span_range(const struct gnaw_trace *trace, uint32_t index) {
  const struct gnaw_span *span = &trace->spans[index];
  return (struct gnaw_draw_range){span->first, span->end, index, span->site->name_hash, span->kind};
}

static struct gnaw_draw_range make_inferred_range(const struct gnaw_trace *trace, uint32_t first,
                                                  uint32_t end, uint8_t kind) {
  const struct gnaw_draw *head = &trace->draws[first];
  return (struct gnaw_draw_range){first, end, head->span, head->site->name_hash, kind};
}

struct gnaw_draw_range gnaw_get_element_range(const struct gnaw_structure *structure,
                                              struct gnaw_list_element element) {
  const struct gnaw_trace *trace = structure->trace;
  uint32_t first = gnaw_get_element_draw(structure, element.list, element.index);
  uint32_t end = gnaw_get_element_draw(structure, element.list, element.index + 1);
  /* An element of a repeat is a span, and so is an iteration that is one group. */
  for (uint32_t span = trace->draws[first].span; span != 0 && trace->spans[span].first == first;
       span = trace->spans[span].parent)
    if (trace->spans[span].end == end) return gnaw_get_span_range(trace, span);
  if (element.list->is_recursive)
    return make_inferred_range(trace, first, gnaw_find_call_end(trace, first), GNAW_RANGE_CALL);
  return make_inferred_range(trace, first, end, GNAW_RANGE_ITERATION);
}

/* Finds the innermost element that contains `draw`. With `needs_list`, the calls of a recursion do
 * not count, and neither do one or two iterations, which are more likely the fields of a struct. */
static bool find_element(const struct gnaw_structure *structure, uint32_t draw, bool needs_list,
                         struct gnaw_list_element *element) {
  const struct gnaw_sequence *sequences = structure->sequences.items;
  uint32_t low = 0;
  for (uint32_t high = (uint32_t)structure->sequences.count; low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (sequences[middle].first <= draw)
      low = middle + 1;
    else
      high = middle;
  }
  for (uint32_t index = low - 1; index != GNAW_NO_INDEX; index = sequences[index].parent) {
    const struct gnaw_sequence *list = &sequences[index];
    bool is_list =
        !list->is_recursive && (list->kind != GNAW_SEQUENCE_UNFLAGGED_LOOP || list->count > 2);
    if (list->kind == GNAW_SEQUENCE_STRING || list->count == 0 || draw >= list->end ||
        (needs_list && !is_list))
      continue;
    *element = (struct gnaw_list_element){list, 0};
    for (uint32_t step = (uint32_t)gnaw_get_bit_floor(list->count); step > 0; step /= 2)
      if (element->index + step < list->count &&
          gnaw_get_element_draw(structure, list, element->index + step) <= draw)
        element->index += step;
    return true;
  }
  return false;
}

static uint32_t select_draw_index(struct gnaw_random *random,
                                  const struct gnaw_structure *structure) {
  return (uint32_t)gnaw_get_random_below(random, GNAW_MAX(structure->trace->draw_count, 1U));
}

bool gnaw_select_element(struct gnaw_random *random, const struct gnaw_structure *structure,
                         struct gnaw_list_element *element) {
  return structure->sequences.count > 0 &&
         find_element(structure, select_draw_index(random, structure), true, element);
}

bool gnaw_select_similar_element(struct gnaw_random *random, const struct gnaw_structure *structure,
                                 const struct gnaw_sequence *example,
                                 struct gnaw_list_element *element) {
  size_t count = structure->sequences.count, start = (size_t)gnaw_get_random_below(random, count);
  for (size_t step = 0; step < GNAW_MIN(count, MAX_SEARCH_STEPS); step++) {
    const struct gnaw_sequence *list = &structure->sequences.items[(start + step) % count];
    if (list->kind != example->kind || list->count == 0 ||
        list->site->name_hash != example->site->name_hash)
      continue;
    *element =
        (struct gnaw_list_element){list, (uint32_t)gnaw_get_random_below(random, list->count)};
    return true;
  }
  return false;
}

static struct gnaw_draw_range get_structure_range(const struct gnaw_structure *structure,
                                                  size_t index) {
  const struct gnaw_structure_span *span = &structure->spans.items[index];
  return span->trace_span
             ? gnaw_get_span_range(structure->trace, span->trace_span)
             : make_inferred_range(structure->trace, span->first, span->end, GNAW_RANGE_CALL);
}

bool gnaw_select_range(struct gnaw_random *random, const struct gnaw_structure *structure,
                       struct gnaw_draw_range *range) {
  const struct gnaw_structure_span *spans = structure->spans.items;
  size_t count = structure->spans.count;
  uint64_t bits = gnaw_get_random_bits(random);
  struct gnaw_list_element element;
  if ((8 * count < structure->trace->draw_count || (bits & 7) == 0) &&
      find_element(structure, select_draw_index(random, structure), false, &element)) {
    *range = gnaw_get_element_range(structure, element);
    return true;
  }
  if (count == 0) return false;
  size_t index = (size_t)gnaw_reduce_to_range(bits, count);
  /* Most spans of a tree are leaves, so sometimes select an ancestor. */
  bits >>= 3;
  for (size_t outer = index; (bits & 3) == 0 && outer-- > 0;) {
    if (spans[outer].next <= index) continue;
    if (spans[outer].kind == GNAW_SPAN_REPEAT && bits & 12) break;
    index = outer;
    bits = bits >> 2 | 256;
  }
  *range = get_structure_range(structure, index);
  return true;
}

bool gnaw_select_similar_range(struct gnaw_random *random, const struct gnaw_structure *structure,
                               const struct gnaw_draw_range *example,
                               struct gnaw_draw_range *range) {
  size_t count = example->kind == GNAW_RANGE_ITERATION ? 0 : structure->spans.count;
  size_t index = (size_t)gnaw_get_random_below(random, count);
  for (size_t step = 0; step < GNAW_MIN(count, MAX_SEARCH_STEPS); step++) {
    index = index + 1 < count ? index + 1 : 0;
    *range = get_structure_range(structure, index);
    if (range->kind == example->kind && range->name == example->name) return true;
  }
  struct gnaw_list_element element;
  for (int attempt = 0; attempt < 8 && example->kind >= GNAW_RANGE_CALL; attempt++) {
    if (!find_element(structure, select_draw_index(random, structure), false, &element)) continue;
    *range = gnaw_get_element_range(structure, element);
    if (range->kind >= GNAW_RANGE_CALL && range->name == example->name) return true;
  }
  return false;
}
