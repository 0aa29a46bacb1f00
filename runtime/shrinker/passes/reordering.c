#include "shrinker/passes/reordering.h"

#include "base/utf8.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"

#include <stdlib.h>

constexpr unsigned MAX_SWAPPED_BRANCHES = 14;
constexpr unsigned MAX_SWAPPED_SCALARS = 64;
constexpr unsigned MAX_ROTATED_LENGTH = 8;

/* Negative if swapping the ranges makes `trace` simpler. */
static int compare_swapped(const struct gnaw_trace *trace, struct gnaw_range_pair pair) {
  int order = 0;
  for (uint32_t index = pair.a; order == 0 && index < pair.d; index++) {
    uint32_t k = index - pair.a, second = pair.d - pair.c, middle = pair.c - pair.b;
    uint32_t from = k < second            ? pair.c + k
                    : k < second + middle ? pair.b + k - second
                                          : pair.a + k - second - middle;
    order = gnaw_compare_draws(trace, &trace->draws[from], trace, &trace->draws[index]);
  }
  return order;
}

static bool try_swap(struct gnaw_shrinker *shrinker, struct gnaw_range_pair pair) {
  if (compare_swapped(&shrinker->base, pair) >= 0) return false;
  gnaw_swap_draws(shrinker, pair);
  return gnaw_commit_candidate(shrinker);
}

struct sorted_element {
  const struct gnaw_trace *trace;
  uint32_t index, rank; /* a character has a rank, and no draws */
  uint32_t first, end;
};

static int compare_content(const struct sorted_element *a, const struct sorted_element *b) {
  const struct gnaw_trace *trace = a->trace;
  int order = (a->rank > b->rank) - (a->rank < b->rank);
  for (uint32_t i = a->first, k = b->first; order == 0 && i < a->end && k < b->end; i++, k++)
    order = gnaw_compare_draws(trace, &trace->draws[i], trace, &trace->draws[k]);
  return order ? order : (int)(a->end - a->first) - (int)(b->end - b->first);
}

static int compare_sorted(const void *left, const void *right) {
  const struct sorted_element *a = left, *b = right;
  int order = compare_content(a, b);
  return order ? order : (a->index > b->index) - (a->index < b->index);
}

static struct sorted_element describe_element(const struct gnaw_shrinker *shrinker,
                                              const struct gnaw_sequence *sequence,
                                              uint32_t index) {
  const struct gnaw_structure *structure = &shrinker->structure;
  struct sorted_element element = {.trace = &shrinker->base, .index = index};
  if (sequence->kind != GNAW_SEQUENCE_STRING) {
    element.first = gnaw_get_element_draw(structure, sequence, index);
    element.end = gnaw_get_element_draw(structure, sequence, index + 1);
    return element;
  }
  const struct gnaw_draw *draw = &shrinker->base.draws[sequence->first];
  struct gnaw_slice bytes = gnaw_get_element_choices(structure, sequence, index, index + 1);
  uint32_t character = bytes.data[0];
  if (draw->kind == GNAW_TEXT) gnaw_read_utf8(bytes.data, bytes.size, &character);
  element.rank =
      gnaw_get_character_rank(draw->kind, gnaw_get_draw_text(&shrinker->base, draw), character);
  return element;
}

static void append_element(struct gnaw_shrinker *shrinker, struct gnaw_byte_buffer *content,
                           const struct gnaw_sequence *sequence, uint32_t index) {
  struct gnaw_slice bytes =
      gnaw_get_element_choices(&shrinker->structure, sequence, index, index + 1);
  gnaw_append_bytes(content, bytes.data, bytes.size);
}

/* Moves the copies of `simplest` to the front. With `should_sort`, also sorts the other elements.
 */
static bool try_order(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                      const struct sorted_element *simplest, bool should_sort) {
  struct gnaw_byte_buffer content = {};
  GNAW_VECTOR(struct sorted_element) others = {};
  for (uint32_t i = 0; i < sequence->count; i++) {
    struct sorted_element element = describe_element(shrinker, sequence, i);
    if (compare_content(&element, simplest) == 0)
      append_element(shrinker, &content, sequence, i);
    else
      GNAW_PUSH(&others, element);
  }
  if (should_sort && others.count > 0)
    qsort(others.items, others.count, sizeof *others.items, compare_sorted);
  for (size_t i = 0; i < others.count; i++)
    append_element(shrinker, &content, sequence, others.items[i].index);
  gnaw_replace_elements(shrinker, sequence, 0, sequence->count, gnaw_get_buffer_slice(&content));
  gnaw_free_buffer(&content);
  free(others.items);
  return gnaw_commit_candidate(shrinker);
}

void gnaw_sort_elements(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)); i++) {
    if (sequence->count < 2) continue;
    struct sorted_element simplest = describe_element(shrinker, sequence, 0), previous = simplest;
    bool is_sorted = true;
    for (uint32_t k = 1; k < sequence->count; k++) {
      struct sorted_element element = describe_element(shrinker, sequence, k);
      is_sorted &= compare_content(&previous, &element) <= 0;
      if (compare_content(&element, &simplest) < 0) simplest = element;
      previous = element;
    }
    if (!is_sorted && !try_order(shrinker, sequence, &simplest, true))
      try_order(shrinker, sequence, &simplest, false);
  }
}

/* Swaps the values of `first` and `other` in every scalar from `first` on. */
static bool swap_throughout(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *first,
                            const struct gnaw_scalar *other) {
  if (first->value_class != other->value_class || shrinker->scalars.count > MAX_SWAPPED_SCALARS)
    return false;
  for (const struct gnaw_scalar *scalar = first;
       scalar < shrinker->scalars.items + shrinker->scalars.count; scalar++)
    if (scalar->value_class == first->value_class &&
        (scalar->value == first->value || scalar->value == other->value))
      gnaw_replace_scalar(shrinker, scalar, first->value + other->value - scalar->value);
  return gnaw_commit_candidate(shrinker);
}

static void swap_scalars(struct gnaw_shrinker *shrinker) {
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    size_t count = shrinker->scalars.count, max_distance = gnaw_get_pair_limit(count);
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (scalar->distance == 0 || scalar->is_branch_choice ||
        !gnaw_is_sampled(shrinker, &visit_counts, scalar, GNAW_LARGE_SAMPLE))
      continue;
    for (size_t k = GNAW_MIN(count - 1, i + 2 * max_distance); k > i; k--) {
      const struct gnaw_scalar *other = &shrinker->scalars.items[k];
      if (other->is_branch_choice || other->simplest != scalar->simplest ||
          !gnaw_is_in_scalar_bounds(scalar, other->value) ||
          !gnaw_is_in_scalar_bounds(other, scalar->value) ||
          gnaw_compare_scalar_values(shrinker, scalar, other->value, scalar->value) >= 0)
        continue;
      gnaw_replace_scalar(shrinker, scalar, other->value);
      gnaw_replace_scalar(shrinker, other, scalar->value);
      if (gnaw_commit_candidate(shrinker) || swap_throughout(shrinker, scalar, other)) break;
    }
  }
  gnaw_free_hash_map(&visit_counts);
}

/* Moves element `late` before `early`, or `early` behind `late`, or swaps them. */
static bool move_element(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                         uint32_t early, uint32_t late) {
  const uint32_t *boundaries = &shrinker->structure.boundaries.items[sequence->first_boundary];
  uint32_t a = boundaries[early], b = boundaries[early + 1], c = boundaries[late],
           d = boundaries[late + 1];
  return try_swap(shrinker, (struct gnaw_range_pair){a, c, c, d}) ||
         try_swap(shrinker, (struct gnaw_range_pair){a, b, b, d}) ||
         try_swap(shrinker, (struct gnaw_range_pair){a, b, c, d});
}

/* Swaps any two adjacent substrings, as from "(1)*1" to "1*(1)". */
static void rotate_in_string(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *string) {
  for (uint32_t a = 0; string->count <= MAX_ROTATED_LENGTH && a < string->count; a++) {
    for (uint32_t b = a + 1; b < string->count; b++) {
      if (describe_element(shrinker, string, b).rank >= describe_element(shrinker, string, a).rank)
        continue;
      for (uint32_t c = b + 1; c <= string->count; c++) {
        /* The character before the second substring may stay between the two. */
        for (uint32_t gap = 0; gap < GNAW_MIN(2, b - a); gap++) {
          gnaw_replace_elements(shrinker, string, a, b - gap,
                                gnaw_get_element_choices(&shrinker->structure, string, b, c));
          gnaw_replace_elements(shrinker, string, b, c,
                                gnaw_get_element_choices(&shrinker->structure, string, a, b - gap));
          if (gnaw_commit_candidate(shrinker)) return;
        }
      }
    }
  }
}

static void move_elements(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++) {
    for (uint32_t early = 0;
         (sequence = gnaw_get_sequence(shrinker, i)) && early + 1 < sequence->count; early++) {
      if (sequence->kind == GNAW_SEQUENCE_STRING) {
        rotate_in_string(shrinker, sequence);
        break;
      }
      uint32_t late =
          GNAW_MIN(sequence->count - 1, early + (uint32_t)gnaw_get_pair_limit(sequence->count * 4));
      while (late > early && !move_element(shrinker, sequence, early, late)) late--;
    }
  }
}

static bool swap_with_later_span(struct gnaw_shrinker *shrinker, uint32_t index) {
  const struct gnaw_structure_span *spans = shrinker->structure.spans.items, *span = &spans[index];
  size_t count = shrinker->structure.spans.count;
  if (span->kind == GNAW_SPAN_ELEMENT) return false;
  for (size_t k = span->next; k < GNAW_MIN(count, span->next + gnaw_get_pair_limit(count)); k++) {
    const struct gnaw_structure_span *other = &spans[k];
    if (other->kind == span->kind &&
        (span->kind == GNAW_SPAN_REPEAT || gnaw_are_sites_compatible(span->site, other->site)) &&
        try_swap(shrinker,
                 (struct gnaw_range_pair){span->first, span->end, other->first, other->end}))
      return true;
  }
  return false;
}

/* In a small case, any range from one branch choice to another may be a subtree. */
static void swap_blocks(struct gnaw_shrinker *shrinker) {
  uint32_t boundaries[MAX_SWAPPED_BRANCHES + 1],
      count = gnaw_list_branch_choices(shrinker, boundaries, MAX_SWAPPED_BRANCHES);
  for (uint32_t a = 0; a < count; a++)
    for (uint32_t b = a + 1; b < count; b++)
      for (uint32_t c = b + 1; c <= count; c++)
        if (try_swap(shrinker, (struct gnaw_range_pair){boundaries[a], boundaries[b], boundaries[b],
                                                        boundaries[c]}))
          return;
}

void gnaw_swap_ranges(struct gnaw_shrinker *shrinker) {
  swap_scalars(shrinker);
  move_elements(shrinker);
  for (uint32_t i = 0; i < shrinker->structure.spans.count && gnaw_can_continue(shrinker);)
    if (!swap_with_later_span(shrinker, i)) i++;
  swap_blocks(shrinker);
}
