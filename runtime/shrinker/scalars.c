#include "shrinker/scalars.h"

#include "base/utf8.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/result_cache.h"
#include "shrinker/site_info.h"
#include "trace/successor.h"

#include <stdlib.h>

constexpr unsigned MAX_FULLY_LISTED_SIZE = 128;
constexpr unsigned MIN_PROGRESSION_LENGTH = 16;
constexpr unsigned MAX_CHARACTER_SCALARS = 1 << 14;

static bool is_signed_scalar(const struct gnaw_draw *draw) {
  return draw->kind == GNAW_INT || draw->kind == GNAW_DOUBLE;
}

static void add_scalar(struct gnaw_shrinker *shrinker, struct gnaw_scalar scalar) {
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, &scalar);
  if (scalar.min == scalar.max) return;
  scalar.is_below = is_signed_scalar(draw) && (int64_t)scalar.value < (int64_t)scalar.simplest;
  scalar.distance =
      scalar.is_below ? scalar.simplest - scalar.value : scalar.value - scalar.simplest;
  scalar.value_class = draw->kind <= GNAW_DYNAMIC_LABEL ? draw->site->name_hash
                                                        : gnaw_hash_pair(scalar.min, scalar.max);
  /* The bounds of an object reference change from step to step. */
  if (draw->kind == GNAW_UINT && shrinker->has_object_ids) scalar.value_class = GNAW_OBJECT_ID;
  GNAW_PUSH(&shrinker->scalars, scalar);
}

static void add_characters(struct gnaw_shrinker *shrinker, uint32_t index) {
  const struct gnaw_draw *draw = &shrinker->base.draws[index];
  struct gnaw_slice content = gnaw_get_draw_content(&shrinker->base, draw);
  const char *alphabet = gnaw_get_draw_text(&shrinker->base, draw);
  struct gnaw_scalar scalar = {.max = gnaw_count_characters(draw->kind, alphabet) - 1,
                               .draw = index};
  uint32_t simplest = gnaw_get_character_by_rank(draw->kind, alphabet, 0);
  for (size_t position = 0;
       position < content.size && shrinker->scalars.count < MAX_CHARACTER_SCALARS;
       position += scalar.width) {
    uint32_t character = content.data[position];
    scalar.width =
        draw->kind == GNAW_TEXT
            ? (uint8_t)gnaw_read_utf8(content.data + position, content.size - position, &character)
            : 1;
    if (scalar.width == 0) return;
    if (character == simplest && content.size > MAX_FULLY_LISTED_SIZE) continue;
    scalar.value = gnaw_get_character_rank(draw->kind, alphabet, character);
    scalar.offset = draw->offset + GNAW_SIZE_PREFIX + (uint32_t)position;
    add_scalar(shrinker, scalar);
  }
}

/* `bits` truncated to an integer, and clamped to the range in which `draw` represents every
 * integer. */
static uint64_t get_integer_part(const struct gnaw_draw *draw, uint64_t bits) {
  double limit = gnaw_get_power_of_two(gnaw_get_precision(draw));
  return (uint64_t)(int64_t)GNAW_MAX(-limit, GNAW_MIN(limit, gnaw_bits_to_double(bits)));
}

static void add_number(struct gnaw_shrinker *shrinker, uint32_t index) {
  const struct gnaw_draw *draw = &shrinker->base.draws[index];
  struct gnaw_scalar scalar = {.value = draw->value,
                               .min = draw->min,
                               .max = draw->max,
                               .simplest = gnaw_get_simplest(draw),
                               .draw = index,
                               .offset = draw->offset,
                               .is_branch_choice = gnaw_is_branch_choice(shrinker, draw)};
  if (draw->kind == GNAW_DOUBLE) {
    if (gnaw_count_fraction_bits(draw->value) > 0) return;
    scalar.value = get_integer_part(draw, draw->value);
    if (gnaw_double_to_bits((double)(int64_t)scalar.value) != draw->value) return;
    scalar.simplest = get_integer_part(draw, scalar.simplest);
    scalar.min =
        gnaw_bits_to_double(draw->min) > 0 ? scalar.simplest : get_integer_part(draw, draw->min);
    scalar.max =
        gnaw_bits_to_double(draw->max) < 0 ? scalar.simplest : get_integer_part(draw, draw->max);
  }
  add_scalar(shrinker, scalar);
}

/* The last values of a site, newest first, and the length of the progression that they end. */
struct progression {
  uint64_t values[4];
  size_t length;
};

/* In a progression, every second value differs by a constant, as in 0, 1, 2 and in 0, 1, -1, 2, -2,
 * where the signs alternate. */
static void mark_progressions(struct gnaw_shrinker *shrinker) {
  GNAW_VECTOR(struct progression) by_site = {};
  for (size_t i = 0; i < shrinker->scalars.count; i++) {
    struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    uint32_t site = gnaw_get_scalar_draw(shrinker, scalar)->site->id;
    while (by_site.count <= site) GNAW_PUSH(&by_site, (struct progression){});
    struct progression *last = &by_site.items[site];
    size_t length =
        scalar->value - last->values[1] == last->values[1] - last->values[3] ? last->length + 1 : 0;
    scalar->is_periodic = scalar->value == last->values[1];
    *last = (struct progression){{scalar->value, last->values[0], last->values[1], last->values[2]},
                                 length};
    scalar->is_regular = length >= MIN_PROGRESSION_LENGTH;
  }
  free(by_site.items);
}

size_t gnaw_count_scalars(struct gnaw_shrinker *shrinker) {
  if (!gnaw_can_continue(shrinker)) return 0;
  if (shrinker->has_scalars) return shrinker->scalars.count;
  shrinker->has_scalars = true;
  shrinker->scalars.count = 0;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    const struct gnaw_draw *draw = &shrinker->base.draws[i];
    shrinker->has_object_ids |= (draw->flags & GNAW_OBJECT_ID) != 0;
    if (gnaw_is_string(draw))
      add_characters(shrinker, i);
    else if (draw->kind != GNAW_CONTINUE)
      add_number(shrinker, i);
  }
  if (shrinker->scalars.count > MIN_PROGRESSION_LENGTH) mark_progressions(shrinker);
  for (size_t i = 0; i < shrinker->structure.sequences.count; i++) {
    uint32_t length = shrinker->structure.sequences.items[i].length_draw;
    if (length == GNAW_NO_INDEX) continue;
    size_t position = gnaw_find_scalar(shrinker, shrinker->base.draws[length].offset);
    if (position == shrinker->scalars.count || shrinker->scalars.items[position].draw != length)
      continue;
    struct gnaw_scalar *scalar = &shrinker->scalars.items[position];
    scalar->is_count = scalar->value == shrinker->structure.sequences.items[i].count;
    scalar->is_length =
        scalar->is_count &&
        gnaw_has_site_flag(shrinker, GNAW_SITE_IS_LENGTH, gnaw_get_scalar_draw(shrinker, scalar));
    scalar->is_branch_choice |=
        scalar->is_length || shrinker->structure.sequences.items[i].count > 1;
  }
  return shrinker->scalars.count;
}

size_t gnaw_find_scalar(struct gnaw_shrinker *shrinker, size_t offset) {
  size_t low = 0, high = gnaw_count_scalars(shrinker);
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (shrinker->scalars.items[middle].offset < offset)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

void gnaw_replace_scalar(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                         uint64_t value) {
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  if (!gnaw_is_string(draw)) {
    gnaw_replace_number(shrinker, scalar->draw,
                        draw->kind == GNAW_DOUBLE ? gnaw_double_to_bits((double)(int64_t)value)
                                                  : value);
    return;
  }
  uint32_t character =
      gnaw_get_character_by_rank(draw->kind, gnaw_get_draw_text(&shrinker->base, draw),
                                 value <= scalar->max ? (uint32_t)value : 0);
  uint8_t bytes[GNAW_UTF8_MAX] = {(uint8_t)character};
  size_t size = draw->kind == GNAW_TEXT ? gnaw_write_utf8(bytes, character) : 1;
  gnaw_replace_substring(shrinker, scalar->draw, scalar->offset, scalar->offset + scalar->width,
                         (struct gnaw_slice){bytes, size});
}

static enum gnaw_kind get_scalar_kind(const struct gnaw_shrinker *shrinker,
                                      const struct gnaw_scalar *scalar) {
  return is_signed_scalar(gnaw_get_scalar_draw(shrinker, scalar)) ? GNAW_INT : GNAW_UINT;
}

int gnaw_compare_scalar_values(const struct gnaw_shrinker *shrinker,
                               const struct gnaw_scalar *scalar, uint64_t a, uint64_t b) {
  return gnaw_compare_numbers(get_scalar_kind(shrinker, scalar), a, b);
}

bool gnaw_advance_scalar_value(const struct gnaw_shrinker *shrinker,
                               const struct gnaw_scalar *scalar, uint64_t *value) {
  struct gnaw_draw draw = {.min = scalar->min, .max = scalar->max};
  draw.kind = (uint8_t)get_scalar_kind(shrinker, scalar);
  return gnaw_advance_number(&draw, value);
}

static uint64_t make_progression_key(const struct gnaw_shrinker *shrinker,
                                     const struct gnaw_scalar *scalar) {
  return gnaw_hash_pair(~(uint64_t)gnaw_get_scalar_draw(shrinker, scalar)->site->id, 0);
}

uint64_t gnaw_make_sample_key(const struct gnaw_shrinker *shrinker,
                              const struct gnaw_scalar *scalar) {
  return scalar->is_regular && !scalar->is_periodic
             ? make_progression_key(shrinker, scalar)
             : gnaw_hash_pair(gnaw_get_scalar_draw(shrinker, scalar)->site->id, scalar->value);
}

void gnaw_restart_sample(const struct gnaw_shrinker *shrinker, struct gnaw_hash_map *visit_counts,
                         const struct gnaw_scalar *scalar) {
  gnaw_set_map_value(visit_counts, gnaw_make_sample_key(shrinker, scalar), 1);
  gnaw_set_map_value(visit_counts, make_progression_key(shrinker, scalar), 1);
}

bool gnaw_is_sampled(const struct gnaw_shrinker *shrinker, struct gnaw_hash_map *visit_counts,
                     const struct gnaw_scalar *scalar, uint64_t sample_size) {
  uint64_t key = gnaw_make_sample_key(shrinker, scalar);
  uint64_t count = gnaw_get_map_value(visit_counts, key);
  gnaw_set_map_value(visit_counts, key, count + 1);
  if (scalar->is_regular && !scalar->is_periodic)
    sample_size = GNAW_MIN(sample_size, GNAW_SMALL_SAMPLE);
  return count < sample_size || (count & (count - 1)) == 0 ||
         scalar + 1 == shrinker->scalars.items + shrinker->scalars.count;
}
