#include "shrinker/passes/long_sequences.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"

constexpr unsigned MIN_LONG_SEQUENCE = 16;
constexpr unsigned MIN_CATEGORY_SIZE = 4;
constexpr unsigned MAX_CATEGORIES = 8;

/* Steps have the same category if they start with the same choice, and other elements if they are
 * equal. */
static struct gnaw_slice get_category(const struct gnaw_shrinker *shrinker,
                                      const struct gnaw_sequence *sequence, uint32_t index) {
  const struct gnaw_structure *structure = &shrinker->structure;
  if (sequence->kind != GNAW_SEQUENCE_STRING) {
    uint32_t first = gnaw_get_element_draw(structure, sequence, index) +
                     (sequence->kind == GNAW_SEQUENCE_FLAGGED_LOOP);
    if (first < gnaw_get_element_draw(structure, sequence, index + 1) &&
        gnaw_is_tag_candidate(&shrinker->base.draws[first]))
      return gnaw_get_draw_choices(&shrinker->base, first, first + 1);
  }
  return gnaw_get_element_choices(structure, sequence, index, index + 1);
}

/* Keeps the last element, which is the most likely to trigger the failure. */
static bool delete_category(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                            struct gnaw_slice category) {
  uint32_t count = 0;
  for (uint32_t i = 0; i + 1 < sequence->count; i++)
    count += gnaw_are_slices_equal(get_category(shrinker, sequence, i), category);
  if (count < GNAW_MAX(MIN_CATEGORY_SIZE, sequence->count / (2 * MAX_CATEGORIES)) ||
      count > sequence->count - sequence->min || count + 1 == sequence->count)
    return false;
  for (uint32_t from = 0, to; from + 1 < sequence->count; from = to + 1) {
    for (to = from; to + 1 < sequence->count &&
                    gnaw_are_slices_equal(get_category(shrinker, sequence, to), category);)
      to++;
    if (to > from) gnaw_replace_elements(shrinker, sequence, from, to, (struct gnaw_slice){});
  }
  gnaw_adjust_length(shrinker, sequence, -(int64_t)count);
  return gnaw_commit_candidate(shrinker);
}

static bool delete_any_category(struct gnaw_shrinker *shrinker,
                                const struct gnaw_sequence *sequence) {
  struct gnaw_slice categories[MAX_CATEGORIES];
  size_t count = 0;
  for (uint32_t i = 0; i < sequence->count && count < MAX_CATEGORIES; i++) {
    size_t known = 0;
    struct gnaw_slice category = get_category(shrinker, sequence, i);
    while (known < count && !gnaw_are_slices_equal(categories[known], category)) known++;
    if (known < count) continue;
    categories[count++] = category;
    if (delete_category(shrinker, sequence, category)) return true;
  }
  return false;
}

void gnaw_delete_categories(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i));)
    if (sequence->count < MIN_LONG_SEQUENCE || !delete_any_category(shrinker, sequence)) i++;
}

struct filling {
  const struct gnaw_sequence *sequence;
  struct gnaw_slice element;
};

static void keep_copies(struct gnaw_shrinker *shrinker, const void *context, uint64_t extra_count) {
  const struct filling *filling = context;
  const struct gnaw_sequence *sequence = filling->sequence;
  struct gnaw_byte_buffer copies = {};
  for (uint64_t i = 0; i < sequence->min + extra_count; i++)
    gnaw_append_bytes(&copies, filling->element.data, filling->element.size);
  gnaw_replace_elements(shrinker, sequence, 0, sequence->count, gnaw_get_buffer_slice(&copies));
  gnaw_adjust_length(shrinker, sequence, (int64_t)(sequence->min + extra_count) - sequence->count);
  gnaw_free_buffer(&copies);
}

/* Returns an empty slice if all elements have one size. */
static struct gnaw_slice find_longest_element(const struct gnaw_structure *structure,
                                              const struct gnaw_sequence *sequence) {
  struct gnaw_slice longest = gnaw_get_element_choices(structure, sequence, 0, 1);
  bool sizes_differ = false;
  for (uint32_t i = 1; i < sequence->count; i++) {
    struct gnaw_slice element = gnaw_get_element_choices(structure, sequence, i, i + 1);
    sizes_differ |= element.size != longest.size;
    if (element.size > longest.size) longest = element;
  }
  return sizes_differ ? longest : (struct gnaw_slice){};
}

/* The element that contains the scalar with the greatest distance or, if all are the simplest, the
 * longest element. */
static struct gnaw_slice find_maximum_element(struct gnaw_shrinker *shrinker,
                                              const struct gnaw_sequence *sequence) {
  const struct gnaw_structure *structure = &shrinker->structure;
  size_t end =
      gnaw_find_scalar(shrinker, gnaw_get_element_offset(structure, sequence, sequence->count));
  uint64_t distance = 0, offset = 0;
  for (size_t i = gnaw_find_scalar(shrinker, gnaw_get_element_offset(structure, sequence, 0));
       i < end; i++) {
    if (shrinker->scalars.items[i].distance <= distance) continue;
    distance = shrinker->scalars.items[i].distance;
    offset = shrinker->scalars.items[i].offset;
  }
  uint32_t index = 0;
  while (gnaw_get_element_offset(structure, sequence, index + 1) <= offset) index++;
  return distance > 0 ? gnaw_get_element_choices(structure, sequence, index, index + 1)
                      : find_longest_element(structure, sequence);
}

void gnaw_fill_with_maximum(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i)); i++) {
    if (sequence->count < MIN_LONG_SEQUENCE || sequence->count == sequence->min) continue;
    struct filling filling = {sequence, find_maximum_element(shrinker, sequence)};
    if (filling.element.size == 0) continue;
    uint64_t max_count =
        GNAW_MIN(sequence->count - 1, (shrinker->base.choices_size - 1) / filling.element.size + 1);
    if (max_count < sequence->min) continue;
    uint64_t max_extra_count = max_count - sequence->min;
    keep_copies(shrinker, &filling, max_extra_count);
    if (gnaw_try_candidate(shrinker))
      gnaw_find_minimum(shrinker, keep_copies, &filling, max_extra_count, true);
    gnaw_update_base(shrinker);
  }
}
