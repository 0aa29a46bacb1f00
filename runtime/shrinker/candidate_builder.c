#include "shrinker/candidate_builder.h"

#include "shrinker/regular_sequences.h"
#include "shrinker/result_cache.h"

#include <stdlib.h>

static void add_edit(struct gnaw_shrinker *shrinker, size_t from, size_t to,
                     struct gnaw_slice replacement, uint32_t string) {
  struct gnaw_candidate_edit edit = {(uint32_t)from,
                                     (uint32_t)to,
                                     (uint32_t)shrinker->replacements.size,
                                     (uint32_t)replacement.size,
                                     string,
                                     (uint32_t)shrinker->edits.count};
  GNAW_PUSH(&shrinker->edits, edit);
  if (replacement.size > 0)
    gnaw_append_bytes(&shrinker->replacements, replacement.data, replacement.size);
}

void gnaw_replace_draws(struct gnaw_shrinker *shrinker, size_t first, size_t end,
                        struct gnaw_slice replacement) {
  add_edit(shrinker, gnaw_get_choice_offset(&shrinker->base, first),
           gnaw_get_choice_offset(&shrinker->base, end), replacement, GNAW_NO_INDEX);
}

void gnaw_swap_draws(struct gnaw_shrinker *shrinker, struct gnaw_range_pair pair) {
  gnaw_replace_draws(shrinker, pair.a, pair.b,
                     gnaw_get_draw_choices(&shrinker->base, pair.c, pair.d));
  gnaw_replace_draws(shrinker, pair.c, pair.d,
                     gnaw_get_draw_choices(&shrinker->base, pair.a, pair.b));
}

void gnaw_replace_number(struct gnaw_shrinker *shrinker, size_t draw, uint64_t value) {
  size_t width = gnaw_get_draw_width(&shrinker->base.draws[draw]);
  gnaw_replace_draws(shrinker, draw, draw + 1, (struct gnaw_slice){(const uint8_t *)&value, width});
}

void gnaw_replace_substring(struct gnaw_shrinker *shrinker, size_t draw, size_t from, size_t to,
                            struct gnaw_slice replacement) {
  add_edit(shrinker, from, to, replacement, shrinker->base.draws[draw].offset);
}

void gnaw_replace_elements(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                           size_t from, size_t to, struct gnaw_slice replacement) {
  const struct gnaw_structure *structure = &shrinker->structure;
  add_edit(shrinker, gnaw_get_element_offset(structure, sequence, from),
           gnaw_get_element_offset(structure, sequence, to), replacement,
           sequence->kind == GNAW_SEQUENCE_STRING ? shrinker->base.draws[sequence->first].offset
                                                  : GNAW_NO_INDEX);
}

void gnaw_adjust_length(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                        int64_t change) {
  if (sequence->length_draw == GNAW_NO_INDEX) return;
  for (size_t i = 0; i < shrinker->resizes.count; i++) {
    if (shrinker->resizes.items[i].draw != sequence->length_draw) continue;
    shrinker->resizes.items[i].change += change;
    return;
  }
  GNAW_PUSH(&shrinker->resizes, (struct gnaw_resize){sequence->length_draw, change});
}

void gnaw_delete_range(struct gnaw_shrinker *shrinker, const struct gnaw_sequence *sequence,
                       size_t from, size_t to) {
  gnaw_replace_elements(shrinker, sequence, from, to, (struct gnaw_slice){});
  if (sequence->length_draw == GNAW_NO_INDEX) return;
  gnaw_adjust_length(shrinker, sequence, -(int64_t)(to - from));
  for (size_t i = 0; i < shrinker->structure.sequences.count; i++) {
    const struct gnaw_sequence *other = &shrinker->structure.sequences.items[i];
    if (other->length_draw == sequence->length_draw && other->count >= to &&
        (other->first >= sequence->end || other->end <= sequence->first))
      gnaw_replace_elements(shrinker, other, from, to, (struct gnaw_slice){});
  }
}

static bool apply_resizes(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; i < shrinker->resizes.count; i++) {
    struct gnaw_resize resize = shrinker->resizes.items[i];
    const struct gnaw_draw *draw = &shrinker->base.draws[resize.draw];
    uint64_t value = draw->value + (uint64_t)resize.change;
    if (!gnaw_is_in_bounds(draw, value)) return false;
    gnaw_replace_number(shrinker, resize.draw, value);
  }
  return true;
}

static void add_duplicate(struct gnaw_shrinker *shrinker, struct gnaw_hash_map *counts,
                          uint32_t first, uint32_t end) {
  struct gnaw_slice choices = gnaw_get_draw_choices(&shrinker->base, first, end);
  uint32_t from = (uint32_t)(choices.data - shrinker->base.choices);
  struct gnaw_duplicate_range duplicate = {from, from + (uint32_t)choices.size,
                                           gnaw_hash_bytes(choices.data, choices.size)};
  uint64_t range_key = gnaw_hash_pair(duplicate.from, duplicate.to);
  if (choices.size <= GNAW_SIZE_PREFIX || gnaw_get_map_value(counts, range_key)) return;
  gnaw_set_map_value(counts, range_key, 1);
  gnaw_set_map_value(counts, duplicate.content_hash,
                     gnaw_get_map_value(counts, duplicate.content_hash) + 1);
  GNAW_PUSH(&shrinker->duplicates, duplicate);
}

void gnaw_find_duplicates(struct gnaw_shrinker *shrinker) {
  const struct gnaw_structure *structure = &shrinker->structure;
  struct gnaw_hash_map counts = {};
  shrinker->duplicates.count = 0;
  for (size_t i = 0; i < structure->spans.count; i++)
    if (structure->spans.items[i].kind != GNAW_SPAN_ELEMENT)
      add_duplicate(shrinker, &counts, structure->spans.items[i].first,
                    structure->spans.items[i].end);
  for (size_t i = 0; i < structure->sequences.count; i++) {
    const struct gnaw_sequence *sequence = &structure->sequences.items[i];
    add_duplicate(shrinker, &counts,
                  sequence->first -
                      (sequence->first > 0 && sequence->length_draw == sequence->first - 1),
                  sequence->end);
  }
  size_t kept_count = 0;
  for (size_t i = 0; i < shrinker->duplicates.count; i++)
    if (gnaw_get_map_value(&counts, shrinker->duplicates.items[i].content_hash) > 1)
      shrinker->duplicates.items[kept_count++] = shrinker->duplicates.items[i];
  shrinker->duplicates.count = kept_count;
  gnaw_free_hash_map(&counts);
}

/* Repeats the edits in each duplicate of the range that contains the first edit. `duplicates` is in
 * preorder, so the first match is the outermost. */
static bool apply_to_duplicates(struct gnaw_shrinker *shrinker) {
  const struct gnaw_duplicate_range *duplicates = shrinker->duplicates.items, *original = nullptr;
  const struct gnaw_candidate_edit first = shrinker->edits.items[0];
  for (size_t i = 0; !original && i < shrinker->duplicates.count; i++)
    if (duplicates[i].from <= first.from && first.to <= duplicates[i].to) original = &duplicates[i];
  for (size_t i = 0, count = shrinker->edits.count; original && i < shrinker->duplicates.count;
       i++) {
    if (&duplicates[i] == original || duplicates[i].content_hash != original->content_hash)
      continue;
    for (size_t k = 0; k < count; k++) {
      struct gnaw_candidate_edit edit = shrinker->edits.items[k];
      if (edit.from < original->from || edit.to > original->to) continue;
      uint32_t shift = duplicates[i].from - original->from;
      edit.from += shift;
      edit.to += shift;
      if (edit.string != GNAW_NO_INDEX) edit.string += shift;
      GNAW_PUSH(&shrinker->edits, edit);
    }
  }
  return original != nullptr;
}

/* At one offset, insertions come first, and then the edit that replaces the most bytes. */
static int compare_edits(const void *left, const void *right) {
  const struct gnaw_candidate_edit *a = left, *b = right;
  if (a->from != b->from) return a->from < b->from ? -1 : 1;
  if (a->to != b->to) return a->to == a->from || (b->to != b->from && a->to > b->to) ? -1 : 1;
  return (a->order > b->order) - (a->order < b->order);
}

static void sort_edits(struct gnaw_candidate_edit *edits, size_t count) {
  size_t sorted = 1;
  while (sorted < count && compare_edits(&edits[sorted - 1], &edits[sorted]) <= 0) sorted++;
  if (sorted < count) qsort(edits, count, sizeof *edits, compare_edits);
}

static bool write_candidate(struct gnaw_shrinker *shrinker) {
  struct gnaw_byte_buffer *choices = &shrinker->candidate;
  const uint8_t *old = shrinker->base.choices;
  size_t offset = 0, prefix = 0;
  uint32_t string = GNAW_NO_INDEX;
  gnaw_truncate_buffer(choices, 0);
  for (size_t i = 0; i < shrinker->edits.count; i++) {
    const struct gnaw_candidate_edit *edit = &shrinker->edits.items[i];
    if (edit->from < offset || (edit->string != string && edit->string < offset)) continue;
    if (edit->string != string) prefix = choices->size + edit->string - offset;
    string = edit->string;
    gnaw_append_bytes(choices, old + offset, edit->from - offset);
    gnaw_append_bytes(choices, gnaw_get_buffer_text(&shrinker->replacements) + edit->text,
                      edit->size);
    if (string != GNAW_NO_INDEX)
      gnaw_store32(choices->data + prefix,
                   gnaw_load32(choices->data + prefix) + edit->size - (edit->to - edit->from));
    offset = edit->to;
  }
  gnaw_append_bytes(choices, old + offset, shrinker->base.choices_size - offset);
  return choices->size <= GNAW_MAX_CHOICES_SIZE;
}

bool gnaw_build_candidate(struct gnaw_shrinker *shrinker) {
  bool is_valid = gnaw_can_continue(shrinker) && shrinker->edits.count > 0 &&
                  !gnaw_are_edits_unsampled(shrinker) && apply_resizes(shrinker) &&
                  (!shrinker->applies_to_duplicates || apply_to_duplicates(shrinker));
  if (is_valid) {
    sort_edits(shrinker->edits.items, shrinker->edits.count);
    is_valid = write_candidate(shrinker);
  }
  shrinker->edits.count = shrinker->resizes.count = 0;
  gnaw_truncate_buffer(&shrinker->replacements, 0);
  return is_valid;
}
