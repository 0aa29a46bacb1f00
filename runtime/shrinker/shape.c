#include "shrinker/shape.h"

#include "shrinker/scalars.h"
#include "shrinker/site_info.h"

/* Whether an element of `sequence` consists only of a nested sequence. */
static bool has_only_nested_sequence(const struct gnaw_shrinker *shrinker,
                                     const struct gnaw_sequence *sequence) {
  const struct gnaw_structure *structure = &shrinker->structure;
  size_t index = (size_t)(sequence - structure->sequences.items);
  const struct gnaw_sequence *inner = gnaw_get_sequence(shrinker, index + 1);
  /* A loop of one iteration may also be the integer 1 and another field. */
  while (inner && inner->kind == GNAW_SEQUENCE_UNFLAGGED_LOOP && inner->count == 1)
    inner = gnaw_get_sequence(shrinker, (size_t)(inner - structure->sequences.items) + 1);
  if (!inner || inner->parent != index) return false;
  uint32_t element = 0;
  while (gnaw_get_element_draw(structure, sequence, element + 1) < inner->end) element++;
  uint32_t first = gnaw_get_element_draw(structure, sequence, element) +
                   (sequence->kind == GNAW_SEQUENCE_FLAGGED_LOOP);
  return inner->first - first <= (inner->length_draw == first) &&
         inner->end == gnaw_get_element_draw(structure, sequence, element + 1);
}

bool gnaw_is_step_sequence(const struct gnaw_shrinker *shrinker,
                           const struct gnaw_sequence *sequence) {
  if (sequence->kind == GNAW_SEQUENCE_STRING || sequence->count < 2 ||
      sequence->min == sequence->max)
    return false;
  const struct gnaw_draw *draws = shrinker->base.draws;
  uint32_t first = sequence->first + (sequence->kind == GNAW_SEQUENCE_FLAGGED_LOOP);
  uint32_t end = gnaw_get_element_draw(&shrinker->structure, sequence, 1);
  if (first >= end || has_only_nested_sequence(shrinker, sequence)) return false;
  /* The children of a tree node. */
  if (sequence->length_draw != GNAW_NO_INDEX &&
      draws[sequence->length_draw].site == draws[first].site)
    return false;
  /* A loop of single values with no length draw, such as fault points, cannot be shortened. */
  if (sequence->kind == GNAW_SEQUENCE_UNFLAGGED_LOOP && sequence->length_draw == GNAW_NO_INDEX &&
      sequence->end - sequence->first == sequence->count)
    return false;
  return gnaw_is_tag_candidate(&draws[first]) || end - first > 1;
}

const struct gnaw_sequence *gnaw_find_longest_steps(const struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *longest = nullptr, *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)); i++)
    if (gnaw_is_step_sequence(shrinker, sequence) && (!longest || sequence->count > longest->count))
      longest = sequence;
  return longest;
}

uint32_t gnaw_list_branch_choices(const struct gnaw_shrinker *shrinker, uint32_t *boundaries,
                                  uint32_t max_count) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    if (!gnaw_is_branch_choice(shrinker, &shrinker->base.draws[i])) continue;
    if (count == max_count) return 0;
    boundaries[count++] = i;
  }
  boundaries[count] = shrinker->base.draw_count;
  return count;
}

uint32_t gnaw_find_recursion(const struct gnaw_shrinker *shrinker, uint32_t head, uint32_t from) {
  const struct gnaw_draw *draws = shrinker->base.draws;
  if (draws[head].kind == GNAW_CONTINUE) return GNAW_NO_INDEX;
  for (; from < shrinker->structure.span_ends.items[head]; from++)
    if (draws[from].site == draws[head].site) return from;
  return GNAW_NO_INDEX;
}

bool gnaw_has_trivial_values(struct gnaw_shrinker *shrinker) {
  const struct gnaw_scalar *first = nullptr;
  bool are_simplest = true, are_in_order = true;
  uint64_t next = 0;
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
    if (gnaw_is_branch_choice(shrinker, draw) && scalar->max - scalar->min > 1) return false;
    if (scalar->is_branch_choice || scalar->is_count || draw->kind == GNAW_BOOL ||
        gnaw_has_site_flag(shrinker, GNAW_SITE_IS_SIZE, draw))
      continue;
    if (!first) {
      if (!gnaw_is_integer(draw) || gnaw_is_tag_candidate(draw)) return false;
      first = scalar;
      next = scalar->simplest;
    }
    are_simplest &= scalar->distance == 0;
    are_in_order &= scalar->value == next && scalar->value_class == first->value_class;
    gnaw_advance_scalar_value(shrinker, first, &next);
  }
  return first && (are_simplest || are_in_order);
}
