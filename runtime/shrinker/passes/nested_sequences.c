#include "shrinker/passes/nested_sequences.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"

constexpr unsigned MAX_NEARBY_SEQUENCES = 4;

/* The first sequence in `element` of sequence `outer`. `*cursor` advances through the sequences. */
static const struct gnaw_sequence *find_nested_sequence(const struct gnaw_shrinker *shrinker,
                                                        size_t outer, size_t element,
                                                        size_t *cursor) {
  const struct gnaw_structure *structure = &shrinker->structure;
  const struct gnaw_sequence *sequence = &structure->sequences.items[outer], *inner;
  for (; (inner = gnaw_get_sequence(shrinker, *cursor)); ++*cursor) {
    if (inner->first >= gnaw_get_element_draw(structure, sequence, element + 1)) break;
    if (inner->parent == outer &&
        inner->first >= gnaw_get_element_draw(structure, sequence, element))
      return inner;
  }
  return nullptr;
}

static bool may_share_elements(const struct gnaw_shrinker *shrinker, const struct gnaw_sequence *a,
                               const struct gnaw_sequence *b) {
  if (a->kind != b->kind || a->first == a->end || b->first == b->end) return false;
  return a->kind != GNAW_SEQUENCE_STRING ||
         shrinker->base.draws[a->first].kind == shrinker->base.draws[b->first].kind;
}

/* Appends the sequences in the elements (from, to) to the nearest earlier one with capacity. */
static void build_joins(struct gnaw_shrinker *shrinker, size_t outer, size_t from, size_t to,
                        size_t *cursor) {
  const struct gnaw_sequence *sequence = &shrinker->structure.sequences.items[outer],
                             *target = nullptr;
  uint32_t capacity = 0, removable_count = sequence->count - sequence->min;
  size_t lookahead = *cursor;
  for (size_t element = from; element < to && removable_count > 0; element++) {
    const struct gnaw_sequence *inner = find_nested_sequence(shrinker, outer, element, &lookahead);
    if (element == from) *cursor = lookahead;
    if (!inner) continue;
    if (!target || inner->count > capacity || !may_share_elements(shrinker, target, inner)) {
      target = inner;
      capacity = inner->max - inner->count;
      continue;
    }
    gnaw_replace_elements(shrinker, target, target->count, target->count,
                          gnaw_get_element_choices(&shrinker->structure, inner, 0, inner->count));
    gnaw_adjust_length(shrinker, target, inner->count);
    gnaw_replace_elements(shrinker, sequence, element, element + 1, (struct gnaw_slice){});
    gnaw_adjust_length(shrinker, sequence, -1);
    capacity -= inner->count;
    removable_count--;
  }
}

static bool has_nested_sequence(const struct gnaw_shrinker *shrinker, size_t index) {
  const struct gnaw_sequence *next = gnaw_get_sequence(shrinker, index + 1);
  return next && next->parent == index;
}

void gnaw_join_all_sequences(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)) && i < MAX_NEARBY_SEQUENCES; i++) {
    if (!has_nested_sequence(shrinker, i)) continue;
    build_joins(shrinker, i, 0, sequence->count, &(size_t){i + 1});
    gnaw_commit_candidate(shrinker);
  }
}

/* Of two steps that each insert a string, the later may insert before the earlier. */
static bool join_in_reverse(struct gnaw_shrinker *shrinker, size_t outer, size_t element,
                            size_t cursor) {
  const struct gnaw_sequence *sequence = gnaw_get_sequence(shrinker, outer);
  const struct gnaw_sequence *first =
      sequence ? find_nested_sequence(shrinker, outer, element, &cursor) : nullptr;
  const struct gnaw_sequence *second =
      first ? find_nested_sequence(shrinker, outer, element + 1, &cursor) : nullptr;
  if (!second || first->kind != GNAW_SEQUENCE_STRING || sequence->count == sequence->min ||
      !may_share_elements(shrinker, first, second) || second->count > first->max - first->count)
    return false;
  gnaw_replace_elements(shrinker, first, 0, 0,
                        gnaw_get_element_choices(&shrinker->structure, second, 0, second->count));
  gnaw_adjust_length(shrinker, first, second->count);
  gnaw_delete_range(shrinker, sequence, element + 1, element + 2);
  return gnaw_commit_candidate(shrinker);
}

void gnaw_join_sequences(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++) {
    size_t cursor = i + 1;
    for (size_t element = 0; has_nested_sequence(shrinker, i) &&
                             element + 1 < shrinker->structure.sequences.items[i].count;) {
      build_joins(shrinker, i, element, element + 2, &cursor);
      if (!gnaw_commit_candidate(shrinker) && !join_in_reverse(shrinker, i, element, cursor))
        element++;
    }
  }
}

struct element_transfer {
  const struct gnaw_sequence *from, *to;
  uint32_t max_count;
};

static void transfer_elements(struct gnaw_shrinker *shrinker, const void *context,
                              uint64_t remaining) {
  const struct element_transfer *element_transfer = context;
  const struct gnaw_sequence *from = element_transfer->from;
  uint32_t count = element_transfer->max_count - (uint32_t)remaining, first = from->count - count;
  gnaw_replace_elements(shrinker, from, first, from->count, (struct gnaw_slice){});
  gnaw_adjust_length(shrinker, from, -(int64_t)count);
  gnaw_replace_elements(shrinker, element_transfer->to, 0, 0,
                        gnaw_get_element_choices(&shrinker->structure, from, first, from->count));
  gnaw_adjust_length(shrinker, element_transfer->to, count);
}

/* Deletes an element, and extends a sequence in another element by a copy of its last element. */
static void delete_and_extend(struct gnaw_shrinker *shrinker, size_t outer) {
  const struct gnaw_structure *structure = &shrinker->structure;
  const struct gnaw_sequence *sequence = &structure->sequences.items[outer];
  if (sequence->count <= GNAW_MAX(sequence->min, 1) || !has_nested_sequence(shrinker, outer))
    return;
  size_t cursor = outer + 1;
  for (uint32_t receiver = 0, remaining = MAX_NEARBY_SEQUENCES;
       receiver < sequence->count && remaining > 0; receiver++) {
    const struct gnaw_sequence *inner = find_nested_sequence(shrinker, outer, receiver, &cursor);
    if (!inner || inner->count == 0 || inner->count == inner->max) continue;
    remaining--;
    uint32_t deleted = receiver > 0 ? receiver - 1 : 1;
    gnaw_delete_range(shrinker, sequence, deleted, deleted + 1);
    gnaw_replace_elements(
        shrinker, inner, inner->count, inner->count,
        gnaw_get_element_choices(structure, inner, inner->count - 1, inner->count));
    gnaw_adjust_length(shrinker, inner, 1);
    if (gnaw_commit_candidate(shrinker)) return;
  }
}

/* Moves the last elements of sequence `index` to the front of a later sequence. */
static bool move_to_later_sequence(struct gnaw_shrinker *shrinker, size_t index) {
  const struct gnaw_sequence *from = &shrinker->structure.sequences.items[index], *to;
  for (size_t k = index + 1, remaining = MAX_NEARBY_SEQUENCES;
       remaining > 0 && (to = gnaw_get_sequence(shrinker, k)); k++) {
    if (to->first < from->end) continue;
    remaining--;
    if (!may_share_elements(shrinker, from, to)) continue;
    struct element_transfer transfer = {from, to,
                                        GNAW_MIN(from->count - from->min, to->max - to->count)};
    gnaw_find_minimum(shrinker, transfer_elements, &transfer, transfer.max_count, true);
    if (gnaw_update_base(shrinker)) return true;
  }
  return false;
}

void gnaw_move_between_sequences(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++)
    if (!move_to_later_sequence(shrinker, i)) delete_and_extend(shrinker, i);
}
