#include "shrinker/passes/merging.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"

constexpr unsigned MAX_MERGED_TEXT_LENGTH = 300;

/* Deletes `element`, and adds `scalar` to the next or previous draw of its site. If the simplest
 * value is zero, redistribution and deletion do the same. */
static bool merge_number(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                         uint32_t element, const struct gnaw_scalar *scalar) {
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  if (!gnaw_is_integer(draw) || scalar->simplest == 0 || scalar->is_branch_choice) return false;
  const struct gnaw_scalar *scalars = shrinker->scalars.items;
  for (size_t step = 1; step != SIZE_MAX - 2; step -= 2) {
    size_t k = (size_t)(scalar - scalars) + step;
    while (k < shrinker->scalars.count &&
           gnaw_get_scalar_draw(shrinker, &scalars[k])->site != draw->site)
      k += step;
    if (k >= shrinker->scalars.count ||
        !gnaw_is_in_scalar_bounds(&scalars[k], scalars[k].value + scalar->value))
      continue;
    gnaw_delete_range(shrinker, sequence, element, element + 1);
    gnaw_replace_scalar(shrinker, &scalars[k], scalars[k].value + scalar->value);
    if (gnaw_commit_candidate(shrinker)) return true;
  }
  return false;
}

static bool merge_element(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                          uint32_t element) {
  const struct gnaw_structure *structure = &shrinker->structure;
  size_t end =
      gnaw_find_scalar(shrinker, gnaw_get_element_offset(structure, sequence, element + 1));
  for (size_t i = gnaw_find_scalar(shrinker, gnaw_get_element_offset(structure, sequence, element));
       i < end; i++)
    if (merge_number(shrinker, sequence, element, &shrinker->scalars.items[i])) return true;
  return false;
}

/* One wide character takes as many bytes as several narrow ones. */
static bool merge_characters(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *text) {
  static const uint8_t widest[] = "\xf0\x90\x80\x80";
  if (shrinker->base.draws[text->first].kind != GNAW_TEXT || text->count > MAX_MERGED_TEXT_LENGTH)
    return false;
  for (uint32_t count = 4; count >= 2; count--) {
    if (text->count < text->min + count - 1 || text->count < count) continue;
    gnaw_replace_elements(shrinker, text, 0, count, (struct gnaw_slice){widest, sizeof widest - 1});
    gnaw_adjust_length(shrinker, text, 1 - (int64_t)count);
    if (gnaw_commit_candidate(shrinker)) return true;
  }
  return false;
}

void gnaw_merge_elements(struct gnaw_shrinker *shrinker) {
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++)
    for (uint32_t element = 0; (sequence = gnaw_get_sequence(shrinker, i)) &&
                               element < sequence->count && sequence->count > sequence->min &&
                               sequence->kind != GNAW_SEQUENCE_STRING;)
      if (!merge_element(shrinker, sequence, element)) element++;
  for (size_t i = 0; (sequence = gnaw_get_sequence(shrinker, i));)
    if (sequence->kind != GNAW_SEQUENCE_STRING || !merge_characters(shrinker, sequence)) i++;
}
