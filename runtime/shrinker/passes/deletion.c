#include "shrinker/passes/deletion.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"
#include "shrinker/site_info.h"

constexpr unsigned MAX_TRIM_REJECTIONS = 3;
constexpr unsigned MAX_TRIM_REQUIRED = 16;
constexpr unsigned MAX_RUN_LENGTH = 8;
constexpr unsigned MAX_PAIRED_ELEMENTS = 48;
constexpr unsigned MAX_LINKED_INDEXES = 64;
constexpr unsigned MAX_RUN_INDEXES = 8;
constexpr unsigned MAX_HEADER_SIZE = 32;

/* A deletion within the elements [from, to) of `sequence`. It may also delete as many elements of
 * `other`, or decrease the references from `reference` on. */
struct deletion {
  const struct gnaw_sequence *sequence, *other;
  uint32_t from, to, other_from;
  uint32_t run_length;
  const struct gnaw_scalar *reference;
  bool ignores_names; /* decreases later integers of any name */
};

static void keep_first_elements(struct gnaw_shrinker *shrinker, const void *context,
                                uint64_t kept_count) {
  const struct deletion *deletion = context;
  gnaw_delete_range(shrinker, deletion->sequence, deletion->from + (size_t)kept_count,
                    deletion->to);
}

/* Whether deleting element `index` gives the same candidate as deleting the one before it. */
static bool repeats_previous(const struct gnaw_shrinker *shrinker,
                             const struct gnaw_sequence *sequence, size_t index) {
  const struct gnaw_structure *structure = &shrinker->structure;
  /* Sequences that share a length draw lose the same index, and their elements may differ. */
  if (index == 0 ||
      (sequence->length_draw != GNAW_NO_INDEX && sequence->count <= MAX_LINKED_INDEXES))
    return false;
  return gnaw_are_slices_equal(gnaw_get_element_choices(structure, sequence, index - 1, index),
                               gnaw_get_element_choices(structure, sequence, index, index + 1));
}

/* If the last candidate decoded exactly as written, `length_draw` does determine the count. */
static void confirm_length(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence) {
  if (sequence->length_draw == GNAW_NO_INDEX || sequence->count < 2 || !shrinker->last_trace ||
      !gnaw_are_slices_equal(gnaw_get_choices(shrinker->last_trace),
                             gnaw_get_buffer_slice(&shrinker->candidate)))
    return;
  const struct gnaw_draw *length = &shrinker->base.draws[sequence->length_draw];
  shrinker->has_scalars &= gnaw_has_site_flag(shrinker, GNAW_SITE_IS_LENGTH, length);
  gnaw_set_site_flag(shrinker, GNAW_SITE_IS_LENGTH, length);
}

/* Whether element `index` has scalars, and all of them are regular. */
static bool is_regular_element(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                               uint32_t index) {
  size_t first =
      gnaw_find_scalar(shrinker, gnaw_get_element_offset(&shrinker->structure, sequence, index));
  size_t end = gnaw_find_scalar(shrinker,
                                gnaw_get_element_offset(&shrinker->structure, sequence, index + 1));
  for (size_t i = first; i < end; i++)
    if (!shrinker->scalars.items[i].is_regular) return false;
  return first < end;
}

/* From right to left, finds the shortest prefix that must stay before the required elements; its
 * last element is required too. With `expects_few`, it stops if many are required. */
static void sweep_sequence(struct gnaw_shrinker *shrinker, size_t index, bool expects_few) {
  const struct gnaw_sequence *sequence = gnaw_get_sequence(shrinker, index);
  const struct gnaw_site *site = sequence->site;
  uint32_t rejection_count = 0, first = sequence->first;
  for (uint32_t end = sequence->count; end > 0 && sequence->count > sequence->min;) {
    uint32_t required_count = sequence->count - end,
             min_kept = sequence->min - GNAW_MIN(sequence->min, required_count);
    struct deletion deletion = {.sequence = sequence, .from = min_kept, .to = end};
    uint64_t kept_count = end - min_kept;
    if (expects_few && rejection_count == 0) {
      kept_count = gnaw_find_minimum(shrinker, keep_first_elements, &deletion, kept_count,
                                     required_count > 0);
    } else {
      gnaw_delete_range(shrinker, sequence, end - 1, end);
      if (gnaw_try_candidate(shrinker))
        kept_count =
            gnaw_find_minimum(shrinker, keep_first_elements, &deletion, kept_count - 1, true);
    }
    rejection_count = kept_count == end - min_kept ? rejection_count + 1 : 0;
    confirm_length(shrinker, sequence);
    gnaw_update_base(shrinker);
    sequence = gnaw_get_sequence(shrinker, index);
    if (!sequence || sequence->site != site || sequence->first != first) return;
    if (expects_few && (rejection_count >= MAX_TRIM_REJECTIONS + end / MAX_TRIM_REQUIRED ||
                        required_count >= MAX_TRIM_REQUIRED))
      return;
    end = GNAW_MIN(min_kept + (uint32_t)kept_count, sequence->count);
    while (end > 0 && repeats_previous(shrinker, sequence, end - 1)) end--;
    end -= end > 0;
    /* Within a progression, the stride doubles with each further rejection. */
    uint64_t stride =
        UINT64_C(1) << GNAW_MIN(rejection_count - GNAW_MIN(rejection_count, GNAW_SMALL_SAMPLE), 32);
    while (!expects_few && --stride > 0 && end > 0 &&
           is_regular_element(shrinker, sequence, end - 1))
      end--;
  }
}

void gnaw_trim_sequences(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; gnaw_get_sequence(shrinker, i) && i < MAX_LINKED_INDEXES; i++)
    sweep_sequence(shrinker, i, true);
}

void gnaw_delete_elements(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++) sweep_sequence(shrinker, i, false);
}

static void keep_first_runs(struct gnaw_shrinker *shrinker, const void *context,
                            uint64_t kept_count) {
  const struct deletion *deletion = context;
  gnaw_delete_range(shrinker, deletion->sequence,
                    deletion->from + (size_t)kept_count * deletion->run_length, deletion->to);
}

/* Deletes the `size` elements before `to` and, if that is accepted, as many more such runs as
 * possible. */
static bool try_deleting_runs(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                              uint32_t to, uint32_t size) {
  uint32_t runs = GNAW_MIN(to, sequence->count - sequence->min) / size;
  struct deletion deletion = {
      .sequence = sequence, .from = to - runs * size, .to = to, .run_length = size};
  keep_first_runs(shrinker, &deletion, runs - 1);
  if (!gnaw_try_candidate(shrinker)) return false;
  gnaw_find_minimum(shrinker, keep_first_runs, &deletion, runs - 1, true);
  return gnaw_update_base(shrinker);
}

/* In a long sequence, only the end and the ends of runs of equal elements are tried. */
static bool delete_run(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                       bool is_varied) {
  uint32_t removable_count = sequence->count - sequence->min;
  for (uint32_t size = 2; size <= GNAW_MIN(removable_count, MAX_RUN_LENGTH); size++) {
    bool tries_every_index =
        sequence->count <= 2 * MAX_PAIRED_ELEMENTS ? is_varied || size == 2 : false;
    for (uint32_t to = sequence->count, remaining_indexes = MAX_RUN_INDEXES;
         to >= size && remaining_indexes > 0; to--) {
      bool is_chosen = to == sequence->count || (!repeats_previous(shrinker, sequence, to) &&
                                                 repeats_previous(shrinker, sequence, to - 1));
      remaining_indexes -= is_chosen && !tries_every_index;
      if ((tries_every_index || is_chosen) && try_deleting_runs(shrinker, sequence, to, size))
        return true;
    }
  }
  return false;
}

/* Deletes a record or block of any size: once zeroed, it is a run of equal elements. */
static bool delete_block(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence) {
  for (uint32_t to = sequence->count, remaining_indexes = MAX_RUN_INDEXES;
       to > 0 && remaining_indexes > 0;) {
    uint32_t from = to - 1;
    while (repeats_previous(shrinker, sequence, from)) from--;
    uint32_t max_count = GNAW_MIN(to - from, sequence->count - sequence->min);
    remaining_indexes -= max_count > MAX_RUN_LENGTH;
    for (uint32_t size = MAX_RUN_LENGTH + 1; size <= max_count; size += size < 16   ? 1
                                                                        : size < 64 ? 4
                                                                                    : size)
      if (try_deleting_runs(shrinker, sequence, to, size)) return true;
    to = from;
  }
  return false;
}

static bool delete_pair(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence) {
  if (sequence->count - sequence->min < 2 || sequence->count > MAX_PAIRED_ELEMENTS) return false;
  for (uint32_t first = 0; first + 2 < sequence->count; first++) {
    for (uint32_t second = first + 2; second < sequence->count; second++) {
      gnaw_delete_range(shrinker, sequence, first, first + 1);
      gnaw_delete_range(shrinker, sequence, second, second + 1);
      if (gnaw_commit_candidate(shrinker)) return true;
    }
  }
  return false;
}

void gnaw_delete_runs(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i));) {
    bool is_varied =
        sequence->kind == GNAW_SEQUENCE_STRING || gnaw_is_step_sequence(shrinker, sequence);
    if (!delete_run(shrinker, sequence, is_varied) && !delete_block(shrinker, sequence) &&
        !(is_varied && delete_pair(shrinker, sequence)))
      i++;
  }
}

/* Whether `scalar` could be a count or an index of elements. */
static bool may_be_reference(const struct gnaw_shrinker *shrinker,
                             const struct gnaw_scalar *scalar) {
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  if (scalar->distance == 0 || scalar->is_below || scalar->is_branch_choice) return false;
  if (draw->kind == GNAW_BYTES || draw->kind == GNAW_DYNAMIC_LABEL) return true;
  return gnaw_is_integer(draw) && scalar->simplest - scalar->min <= 1;
}

/* Deleting an object decreases the references to all later ones. A byte is decreased alone. */
static bool is_affected_reference(const struct gnaw_shrinker *shrinker,
                                  const struct gnaw_scalar *scalar,
                                  const struct deletion *deletion) {
  const struct gnaw_scalar *lowest = deletion->reference;
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  if (gnaw_is_string(draw)) return scalar == lowest;
  if (scalar->value < lowest->value) return false;
  if (deletion->ignores_names)
    return gnaw_is_integer(draw) && scalar >= lowest && !scalar->is_branch_choice;
  return may_be_reference(shrinker, scalar) &&
         draw->site->name_hash == gnaw_get_scalar_draw(shrinker, lowest)->site->name_hash;
}

static void keep_linked_elements(struct gnaw_shrinker *shrinker, const void *context,
                                 uint64_t kept_count) {
  const struct deletion *deletion = context;
  uint32_t count = deletion->to - deletion->from - (uint32_t)kept_count;
  gnaw_delete_range(shrinker, deletion->sequence, deletion->from, deletion->from + count);
  if (deletion->other)
    gnaw_delete_range(shrinker, deletion->other, deletion->other_from,
                      deletion->other_from + count);
  for (size_t i = 0; deletion->reference && i < shrinker->scalars.count; i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (is_affected_reference(shrinker, scalar, deletion))
      gnaw_replace_scalar(shrinker, scalar, scalar->value - count);
  }
}

/* Deletes one element and, if that is accepted, up to `max_count`. */
static bool delete_with_links(struct gnaw_shrinker *shrinker, struct deletion deletion,
                              uint64_t max_count) {
  const struct gnaw_sequence *sequence = deletion.sequence;
  max_count = GNAW_MIN(max_count,
                       GNAW_MIN(sequence->count - deletion.from, sequence->count - sequence->min));
  if (max_count == 0) return false;
  deletion.to = deletion.from + (uint32_t)max_count;
  keep_linked_elements(shrinker, &deletion, max_count - 1);
  if (!gnaw_try_candidate(shrinker)) return false;
  gnaw_find_minimum(shrinker, keep_linked_elements, &deletion, max_count - 1, true);
  return gnaw_update_base(shrinker);
}

static bool delete_with_reference(struct gnaw_shrinker *shrinker,
                                  const struct gnaw_sequence *sequence,
                                  const struct gnaw_scalar *scalar, size_t remaining_indexes) {
  for (uint32_t from = 0; from < sequence->count && remaining_indexes > 0; from++) {
    if (repeats_previous(shrinker, sequence, from)) continue;
    struct deletion deletion = {.sequence = sequence, .from = from, .reference = scalar};
    if (delete_with_links(shrinker, deletion, scalar->distance)) return true;
    /* After the sequence, both ends of a range may refer to it. */
    deletion.ignores_names = true;
    if (scalar->draw >= sequence->end && delete_with_links(shrinker, deletion, scalar->distance))
      return true;
    remaining_indexes--;
  }
  return false;
}

/* Decrements a two-byte length field of either byte order from 0x100 to 0xff. */
static bool delete_and_borrow(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                              const struct gnaw_scalar *high) {
  if (high->draw != sequence->first || gnaw_get_scalar_draw(shrinker, high)->kind != GNAW_BYTES ||
      sequence->count <= UINT8_MAX)
    return false;
  uint32_t index =
      high->offset - (uint32_t)gnaw_get_element_offset(&shrinker->structure, sequence, 0);
  uint32_t payload = index + MAX_HEADER_SIZE;
  for (uint32_t low = index + 1;
       low + 1 >= index && low < sequence->count && payload < sequence->count; low -= 2) {
    gnaw_replace_scalar(shrinker, high, high->value - 1);
    gnaw_replace_elements(shrinker, sequence, low, low + 1,
                          (struct gnaw_slice){(const uint8_t *)"\xff", 1});
    gnaw_delete_range(shrinker, sequence, payload, payload + 1);
    if (gnaw_commit_candidate(shrinker)) return true;
  }
  return false;
}

static bool decrement_reference(struct gnaw_shrinker *shrinker,
                                const struct gnaw_sequence *sequence) {
  size_t count = gnaw_count_scalars(shrinker), tried_count = 0;
  size_t max_distance = gnaw_get_pair_limit(shrinker->structure.sequences.count * 8);
  for (size_t i = 0; i < count && tried_count < max_distance; i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    bool is_inside = scalar->draw >= sequence->first && scalar->draw < sequence->end;
    if (!may_be_reference(shrinker, scalar) || (is_inside && scalar->distance > sequence->count))
      continue;
    if (delete_with_reference(shrinker, sequence, scalar,
                              tried_count++ < 4 ? MAX_LINKED_INDEXES : 16) ||
        delete_and_borrow(shrinker, sequence, scalar))
      return true;
  }
  return false;
}

void gnaw_delete_and_decrement(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)) && i < MAX_LINKED_INDEXES;)
    if (sequence->count == sequence->min || !decrement_reference(shrinker, sequence)) i++;
}

static uint32_t find_element(const struct gnaw_structure *structure,
                             const struct gnaw_sequence *sequence, struct gnaw_slice element) {
  uint32_t index = 0;
  while (index < sequence->count &&
         !gnaw_are_slices_equal(gnaw_get_element_choices(structure, sequence, index, index + 1),
                                element))
    index++;
  return index;
}

/* The matching element has the same index from the start or from the end, or equal content. */
static bool delete_with_match(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                              const struct gnaw_sequence *other) {
  const struct gnaw_structure *structure = &shrinker->structure;
  for (uint32_t from = 0; from < GNAW_MIN(sequence->count, MAX_LINKED_INDEXES); from++) {
    uint32_t matches[] = {
        from, from + other->count - sequence->count,
        find_element(structure, other,
                     gnaw_get_element_choices(structure, sequence, from, from + 1))};
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(matches); i++) {
      if (matches[i] >= other->count) continue;
      struct deletion deletion = {
          .sequence = sequence, .other = other, .from = from, .other_from = matches[i]};
      if (delete_with_links(shrinker, deletion, other->count - GNAW_MAX(matches[i], other->min)))
        return true;
    }
  }
  return false;
}

void gnaw_delete_in_two_sequences(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence, *other;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)) && i < MAX_LINKED_INDEXES; i++) {
    size_t max_distance = gnaw_get_pair_limit(shrinker->structure.sequences.count * 16);
    for (size_t k = i + 1; max_distance > 0 && (other = gnaw_get_sequence(shrinker, k)); k++) {
      if (other->first < sequence->end || other->count == other->min) continue;
      if (delete_with_match(shrinker, sequence, other)) return;
      max_distance--;
    }
  }
}
