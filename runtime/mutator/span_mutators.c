#include "mutator/span_mutators.h"

#include "mutator/value_mutators.h"

static struct gnaw_random *get_random(struct gnaw_mutation *mutation) {
  return &mutation->context->random;
}

static void write_prefix(struct gnaw_mutation *mutation, uint32_t draw) {
  gnaw_write_draws(&mutation->out, mutation->parent, 0, draw);
  mutation->changed_start = mutation->out.size;
  mutation->context->near_draw = draw;
}

static bool write_suffix(struct gnaw_mutation *mutation, uint32_t draw) {
  mutation->changed_end = mutation->out.size;
  gnaw_write_draws(&mutation->out, mutation->parent, draw, mutation->parent->draw_count);
  return true;
}

static const struct gnaw_structure *get_parent_structure(struct gnaw_mutation *mutation) {
  return gnaw_get_cached_structure(&mutation->parent_cache, mutation->parent);
}

static bool select_element(struct gnaw_mutation *mutation, struct gnaw_list_element *element) {
  return gnaw_select_element(get_random(mutation), get_parent_structure(mutation), element);
}

static bool select_range(struct gnaw_mutation *mutation, struct gnaw_draw_range *range) {
  return gnaw_select_range(get_random(mutation), get_parent_structure(mutation), range);
}

/* `list` is in the parent, and `index` may equal its count. */
static uint32_t get_element_draw(const struct gnaw_mutation *mutation,
                                 const struct gnaw_sequence *list, uint32_t index) {
  return gnaw_get_element_draw(&mutation->parent_cache.structure, list, index);
}

/* Writes the rest of `list` from element `resume`, and what follows the list. Elements past the
 * list's maximum are dropped from its end, or they would be decoded as later draws. */
static bool finish_list(struct gnaw_mutation *mutation, const struct gnaw_sequence *list,
                        uint32_t resume, uint32_t count) {
  const struct gnaw_trace *parent = mutation->parent;
  uint32_t dropped = GNAW_MIN(count - GNAW_MIN(count, list->max), list->count - resume);
  mutation->changed_end = mutation->out.size;
  gnaw_write_draws(&mutation->out, parent, get_element_draw(mutation, list, resume),
                   get_element_draw(mutation, list, list->count - dropped));
  gnaw_write_draws(&mutation->out, parent, get_element_draw(mutation, list, list->count),
                   parent->draw_count);
  if (list->length_draw != GNAW_NO_INDEX) {
    const struct gnaw_draw *length = &parent->draws[list->length_draw];
    gnaw_overwrite_number(&mutation->out, length->offset, gnaw_get_draw_width(length),
                          length->value + (count - dropped) - list->count);
  }
  return count - dropped <= list->max;
}

/* Before or after `element`, or at the end of the list, where no later element depends on it. */
static uint32_t choose_insertion_index(struct gnaw_mutation *mutation,
                                       struct gnaw_list_element element) {
  uint64_t bits = gnaw_get_random_bits(get_random(mutation));
  if (element.list->count >= element.list->max) return element.index;
  return (bits & 3) == 0 ? element.list->count : element.index + ((bits & 12) != 0);
}

static uint32_t choose_element_count(struct gnaw_mutation *mutation,
                                     const struct gnaw_sequence *list) {
  uint32_t remaining = list->max - GNAW_MIN(list->count, list->max);
  return (uint32_t)gnaw_get_random_magnitude(get_random(mutation),
                                             GNAW_MIN(remaining, GNAW_MAX(list->count, 128U)));
}

static bool write_range_variant(struct gnaw_mutation *mutation, const struct gnaw_draw_range *range,
                                enum gnaw_copy_mode copy_mode) {
  if (range->kind != GNAW_RANGE_ITERATION)
    return gnaw_generate_range(mutation->model, mutation->parent, range, copy_mode, &mutation->out);
  gnaw_write_varied_draws(mutation, range->first, range->end,
                          copy_mode == GNAW_COPY_NOTHING ? UINT64_MAX
                          : copy_mode == GNAW_KEEP_ARGUMENTS
                              ? 1
                              : gnaw_get_random_bits(get_random(mutation)));
  return true;
}

static bool write_element(struct gnaw_mutation *mutation, struct gnaw_list_element element,
                          enum gnaw_copy_mode copy_mode) {
  struct gnaw_draw_range range = gnaw_get_element_range(&mutation->parent_cache.structure, element);
  /* A plain loop's flag stays set. */
  if (range.kind == GNAW_RANGE_ITERATION && element.list->kind == GNAW_SEQUENCE_FLAGGED_LOOP) {
    gnaw_write_draws(&mutation->out, mutation->parent, range.first, range.first + 1);
    range.first++;
  }
  return write_range_variant(mutation, &range, copy_mode);
}

static void start_small_range(struct gnaw_mutation *mutation) {
  gnaw_start_generating(mutation->model,
                        (uint32_t)gnaw_get_random_magnitude(get_random(mutation), 15));
}

bool gnaw_generate_input(struct gnaw_mutation *mutation) {
  uint32_t size = gnaw_get_case_size(mutation->generated_count++);
  if (size == GNAW_DEFAULT_CASE_SIZE && gnaw_one_in(get_random(mutation), 2))
    size = (uint32_t)gnaw_get_random_magnitude(get_random(mutation), size);
  mutation->context->donor = nullptr;
  gnaw_start_generating(mutation->model, size);
  gnaw_generate_case(mutation->model, &mutation->out);
  return true;
}

static bool insert_generated_elements(struct gnaw_mutation *mutation,
                                      enum gnaw_copy_mode copy_mode) {
  struct gnaw_random *random = get_random(mutation);
  struct gnaw_list_element element;
  if (!select_element(mutation, &element)) return false;
  const struct gnaw_sequence *list = element.list;
  /* A variant may be far from its original. */
  struct gnaw_list_element neighbor = element;
  if (copy_mode == GNAW_KEEP_MOST_VALUES && gnaw_one_in(random, 2))
    neighbor.index += (uint32_t)gnaw_get_random_below(random, list->count);
  neighbor.index = GNAW_MIN(neighbor.index, list->count - 1);
  uint32_t index = choose_insertion_index(mutation, neighbor),
           count = choose_element_count(mutation, list);
  if (copy_mode == GNAW_KEEP_MOST_VALUES && gnaw_one_in(random, 2)) {
    copy_mode = GNAW_KEEP_ARGUMENTS;
    count = 2 + (uint32_t)gnaw_get_random_below(random, 10);
    count = GNAW_MIN(count, GNAW_MAX(list->max - list->count, 1));
  } else if (!gnaw_one_in(random, 4)) {
    count = gnaw_one_in(random, 2) ? 1 : GNAW_MIN(count, 2);
  }
  write_prefix(mutation, get_element_draw(mutation, list, index));
  mutation->context->donor = mutation->parent;
  start_small_range(mutation);
  for (uint32_t i = 0; i < count; i++) {
    if (copy_mode == GNAW_KEEP_ARGUMENTS) start_small_range(mutation);
    if (!write_element(mutation, element, copy_mode)) return false;
  }
  return finish_list(mutation, list, index, list->count + count);
}

bool gnaw_insert_elements(struct gnaw_mutation *mutation) {
  return insert_generated_elements(mutation, GNAW_COPY_NOTHING);
}

bool gnaw_insert_variants(struct gnaw_mutation *mutation) {
  return insert_generated_elements(mutation, GNAW_KEEP_MOST_VALUES);
}

/* Appends a copy of the last element, or a generated one. */
bool gnaw_append_element(struct gnaw_mutation *mutation) {
  struct gnaw_list_element last;
  if (!select_element(mutation, &last)) return false;
  const struct gnaw_sequence *list = last.list;
  last.index = list->count - 1;
  uint32_t end = get_element_draw(mutation, list, list->count);
  write_prefix(mutation, end);
  start_small_range(mutation);
  if (gnaw_one_in(get_random(mutation), 4))
    gnaw_write_varied_draws(mutation, get_element_draw(mutation, list, last.index), end, 0);
  else if (!write_element(mutation, last, GNAW_COPY_NOTHING))
    return false;
  return finish_list(mutation, list, list->count, list->count + 1);
}

/* Returns a number of elements from `start` on, which is at most `max_count`. */
static uint32_t choose_run_length(struct gnaw_mutation *mutation, struct gnaw_list_element start,
                                  uint32_t max_count) {
  uint32_t length = (uint32_t)gnaw_get_random_magnitude(get_random(mutation), max_count);
  return GNAW_MIN(length, start.list->count - start.index);
}

bool gnaw_delete_element_run(struct gnaw_mutation *mutation) {
  struct gnaw_list_element start;
  if (!select_element(mutation, &start) || start.list->count <= start.list->min) return false;
  const struct gnaw_sequence *list = start.list;
  uint32_t count = choose_run_length(mutation, start, list->count - list->min);
  write_prefix(mutation, get_element_draw(mutation, list, start.index));
  return finish_list(mutation, list, start.index + count, list->count - count);
}

/* Appends `copy_count` copies of the draws in [first, end): the same, or with the same few fields
 * redrawn or advanced in each. */
static void write_copies(struct gnaw_mutation *mutation, uint32_t first, uint32_t end,
                         uint32_t copy_count) {
  uint64_t bits = gnaw_get_random_bits(get_random(mutation)), fields = 0;
  for (uint32_t i = 0; bits & 1 && i < GNAW_MIN(end - first, 56); i++)
    if (!gnaw_is_tag_candidate(&mutation->parent->draws[first + i]) && bits >> (8 + i) & 1)
      fields |= UINT64_C(1) << i;
  if (bits & 2) {
    gnaw_write_progression(mutation, first, end, fields, copy_count);
    return;
  }
  gnaw_start_random_case(mutation->provider, GNAW_DEFAULT_CASE_SIZE);
  for (uint32_t i = 0; i < copy_count; i++) gnaw_write_varied_draws(mutation, first, end, fields);
}

/* Inserts copies of a run of elements. */
bool gnaw_repeat_elements(struct gnaw_mutation *mutation) {
  struct gnaw_list_element start;
  if (!select_element(mutation, &start)) return false;
  const struct gnaw_sequence *list = start.list;
  uint32_t length =
      gnaw_one_in(get_random(mutation), 2) ? 1 : choose_run_length(mutation, start, list->count);
  uint32_t copy_count = choose_element_count(mutation, list) / length;
  if (copy_count == 0) copy_count = 1;
  uint32_t end = get_element_draw(mutation, list, start.index + length);
  write_prefix(mutation, end);
  write_copies(mutation, get_element_draw(mutation, list, start.index), end, copy_count);
  return finish_list(mutation, list, start.index + length, list->count + copy_count * length);
}

/* Makes a short run the body of a loop that fills the list, up to its last few elements. A counter
 * may need all of those iterations to wrap. */
bool gnaw_loop_elements(struct gnaw_mutation *mutation) {
  enum { MAX_BODY_LENGTH = 6, MAX_TAIL_LENGTH = 8 };
  struct gnaw_list_element start;
  if (!select_element(mutation, &start)) return false;
  const struct gnaw_sequence *list = start.list;
  uint32_t length = 1 + (uint32_t)gnaw_get_random_below(get_random(mutation),
                                                        GNAW_MIN(list->count, MAX_BODY_LENGTH));
  uint32_t body_end = GNAW_MIN(start.index + length, list->count);
  uint32_t tail = (uint32_t)gnaw_get_random_magnitude(get_random(mutation), MAX_TAIL_LENGTH);
  tail = GNAW_MIN(tail, list->count - body_end);
  uint32_t copy_count = GNAW_MIN(list->max - body_end - tail, GNAW_DEFAULT_CASE_SIZE) / length;
  uint32_t end = get_element_draw(mutation, list, body_end);
  write_prefix(mutation, end);
  write_copies(mutation, get_element_draw(mutation, list, body_end - length), end, copy_count);
  return finish_list(mutation, list, list->count - tail, body_end + copy_count * length + tail);
}

bool gnaw_replace_span(struct gnaw_mutation *mutation) {
  struct gnaw_draw_range range;
  if (!select_range(mutation, &range)) return false;
  write_prefix(mutation, range.first);
  mutation->context->donor = mutation->parent;
  start_small_range(mutation);
  return write_range_variant(mutation, &range, GNAW_COPY_NOTHING) &&
         write_suffix(mutation, range.end);
}

/* Overwrites a range with another of the same name. In a tree this also replaces a node by a
 * descendant or an ancestor. */
static bool copy_range_from(struct gnaw_mutation *mutation, const struct gnaw_structure *source) {
  struct gnaw_draw_range range, other;
  if (!select_range(mutation, &range) ||
      !gnaw_select_similar_range(get_random(mutation), source, &range, &other))
    return false;
  /* The larger of two, since most nodes of a tree are leaves. */
  struct gnaw_draw_range second;
  if (gnaw_select_similar_range(get_random(mutation), source, &range, &second) &&
      second.end - second.first > other.end - other.first)
    other = second;
  write_prefix(mutation, range.first);
  gnaw_write_draws(&mutation->out, source->trace, other.first, other.end);
  return write_suffix(mutation, range.end);
}

bool gnaw_copy_span(struct gnaw_mutation *mutation) {
  return copy_range_from(mutation, get_parent_structure(mutation));
}

bool gnaw_splice_spans(struct gnaw_mutation *mutation) {
  if (!mutation->context->donor) return false;
  const struct gnaw_structure *donor =
      gnaw_get_cached_structure(&mutation->donor_cache, mutation->context->donor);
  struct gnaw_list_element element, start;
  if (gnaw_one_in(get_random(mutation), 4) || !select_element(mutation, &element))
    return copy_range_from(mutation, donor);
  const struct gnaw_sequence *list = element.list;
  if (!gnaw_select_similar_element(get_random(mutation), donor, list, &start)) return false;
  uint32_t index = choose_insertion_index(mutation, element),
           count = choose_element_count(mutation, list);
  count = GNAW_MIN(count, start.list->count - start.index);
  write_prefix(mutation, get_element_draw(mutation, list, index));
  struct gnaw_slice run =
      gnaw_get_element_choices(donor, start.list, start.index, start.index + count);
  gnaw_write_bytes(&mutation->out, run.data, run.size);
  return finish_list(mutation, list, index, list->count + count);
}

/* Inserts a new node above a subtree, with generated siblings or with copies of the subtree. */
bool gnaw_wrap_span(struct gnaw_mutation *mutation) {
  struct gnaw_draw_range range;
  if (!select_range(mutation, &range) || range.kind == GNAW_SPAN_ELEMENT ||
      range.kind == GNAW_RANGE_ITERATION)
    return false;
  if (range.kind == GNAW_SPAN_GROUP && gnaw_one_in(get_random(mutation), 4))
    for (uint32_t outer; (outer = mutation->parent->spans[range.span].parent) != 0 &&
                         mutation->parent->spans[outer].site->name_hash == range.name;)
      range = gnaw_get_span_range(mutation->parent, outer);
  write_prefix(mutation, range.first);
  enum gnaw_copy_mode copy_mode =
      gnaw_one_in(get_random(mutation), 2) ? GNAW_REPLACE_ONE_CHILD : GNAW_REPLACE_CHILDREN;
  for (int attempt = 0; attempt < 3; attempt++) {
    mutation->out.size = mutation->changed_start;
    gnaw_start_generating(mutation->model, 2);
    if (write_range_variant(mutation, &range, copy_mode)) return write_suffix(mutation, range.end);
  }
  return false;
}

/* Replaces a large range by a smaller one of the same name. */
static bool replace_with_smaller_range(struct gnaw_mutation *mutation) {
  const struct gnaw_structure *parent = get_parent_structure(mutation);
  struct gnaw_draw_range range, other;
  if (!gnaw_select_range(get_random(mutation), parent, &range) ||
      !gnaw_select_similar_range(get_random(mutation), parent, &range, &other))
    return false;
  for (int i = 0; i < 4; i++) {
    struct gnaw_draw_range third;
    if (!gnaw_select_similar_range(get_random(mutation), parent, &range, &third)) break;
    if (third.end - third.first > range.end - range.first) {
      if (third.first <= range.first && third.end >= range.end) other = range;
      range = third;
    }
  }
  if (other.end - other.first >= range.end - range.first) return false;
  write_prefix(mutation, range.first);
  gnaw_write_draws(&mutation->out, mutation->parent, other.first, other.end);
  return write_suffix(mutation, range.end);
}

bool gnaw_trim_case(struct gnaw_mutation *mutation) {
  static gnaw_mutator *const reductions[] = {gnaw_delete_element_run, replace_with_smaller_range,
                                             gnaw_shorten_string};
  for (size_t i = gnaw_get_random_below(get_random(mutation), 3), end = i + 6; i < end; i++) {
    mutation->out.size = 0;
    if (reductions[i % 3](mutation) && mutation->out.size < mutation->parent->choices_size)
      return true;
  }
  return false;
}
