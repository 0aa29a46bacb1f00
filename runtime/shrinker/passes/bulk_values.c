#include "shrinker/passes/bulk_values.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"

#include <stdlib.h>
#include <string.h>

constexpr unsigned MAX_UNSEARCHED_VALUES = 8;
constexpr unsigned MAX_SHORT_STRING_LENGTH = 128;
constexpr unsigned MAX_ZEROED_SITES = 64;
constexpr unsigned MAX_ZEROING_REJECTIONS = 3;
constexpr unsigned MAX_REQUIRED_RUN = 64;
constexpr unsigned MAX_COMPRESSED_CLASSES = 16;

/* Zeroes a suffix of `draws`, or of the first `end` characters of `string`. */
struct zeroing {
  gnaw_index_vector draws;
  const struct gnaw_sequence *string;
  uint32_t end;
  uint8_t filler;
};

static bool is_zeroed(const struct gnaw_draw *draw) {
  return gnaw_is_string(draw) ? draw->value == 0 : draw->value == gnaw_get_simplest(draw);
}

static void keep_first_draws(struct gnaw_shrinker *shrinker, const void *context,
                             uint64_t kept_count) {
  const struct zeroing *zeroing = context;
  static const uint8_t zeros[8];
  /* Zeros decode to the simplest value, even if an earlier edit has changed the bounds. */
  for (size_t i = (size_t)kept_count; i < zeroing->draws.count; i++) {
    uint32_t index = zeroing->draws.items[i];
    const struct gnaw_draw *draw = &shrinker->base.draws[index];
    size_t width = gnaw_is_string(draw) ? GNAW_SIZE_PREFIX : gnaw_get_draw_width(draw);
    gnaw_replace_draws(shrinker, index, index + 1, (struct gnaw_slice){zeros, width});
  }
}

/* The simplest one-byte character; with `must_occur`, among those in `string`. */
static uint8_t find_simplest_byte(const struct gnaw_shrinker *shrinker,
                                  const struct gnaw_sequence *string, bool must_occur) {
  const struct gnaw_draw *draw = &shrinker->base.draws[string->first];
  const char *alphabet = gnaw_get_draw_text(&shrinker->base, draw);
  struct gnaw_slice content = gnaw_get_draw_content(&shrinker->base, draw);
  uint32_t count = draw->kind == GNAW_TEXT ? 127 : gnaw_count_characters(draw->kind, alphabet),
           rank = 0;
  while (must_occur && rank < count &&
         !memchr(content.data, (int)gnaw_get_character_by_rank(draw->kind, alphabet, rank),
                 content.size))
    rank++;
  return (uint8_t)gnaw_get_character_by_rank(draw->kind, alphabet, rank < count ? rank : 0);
}

static void keep_first_characters(struct gnaw_shrinker *shrinker, const void *context,
                                  uint64_t kept_count) {
  const struct zeroing *zeroing = context;
  size_t count = zeroing->end - (size_t)kept_count;
  uint8_t *filler = memset(gnaw_allocate(count, 1), zeroing->filler, count);
  gnaw_replace_elements(shrinker, zeroing->string, (size_t)kept_count, zeroing->end,
                        (struct gnaw_slice){filler, count});
  free(filler);
}

/* Returns how many of `count` values must stay, the last of which is required; 0 to stop. */
static uint64_t zero_suffix(struct gnaw_shrinker *shrinker, gnaw_candidate_builder *build_candidate,
                            const struct zeroing *zeroing, uint64_t count,
                            unsigned *rejection_count) {
  uint64_t kept_count = 0;
  if (count > MAX_UNSEARCHED_VALUES) {
    kept_count = gnaw_find_minimum(shrinker, build_candidate, zeroing, count, true);
  } else if (count > 1) {
    build_candidate(shrinker, zeroing, 0);
    gnaw_try_candidate(shrinker);
  }
  *rejection_count = gnaw_update_base(shrinker) ? 0 : *rejection_count + 1;
  /* The more values remain, the longer the run of required values that is worth passing. */
  return *rejection_count < MAX_ZEROING_REJECTIONS + GNAW_MIN(kept_count / 8, MAX_REQUIRED_RUN)
             ? kept_count
             : 0;
}

static bool can_zero(struct gnaw_shrinker *shrinker, uint32_t index) {
  const struct gnaw_draw *draw = &shrinker->base.draws[index];
  if (draw->kind == GNAW_CONTINUE || is_zeroed(draw)) return false;
  if (draw->kind >= GNAW_DOUBLE) return true;
  size_t scalar = gnaw_find_scalar(shrinker, draw->offset);
  return scalar < gnaw_count_scalars(shrinker) && !shrinker->scalars.items[scalar].is_branch_choice;
}

static bool is_regular_draw(struct gnaw_shrinker *shrinker, uint32_t index) {
  size_t scalar = gnaw_find_scalar(shrinker, shrinker->base.draws[index].offset);
  return scalar < gnaw_count_scalars(shrinker) && shrinker->scalars.items[scalar].draw == index &&
         shrinker->scalars.items[scalar].is_regular;
}

static void zero_site(struct gnaw_shrinker *shrinker, const struct gnaw_site *site) {
  struct zeroing zeroing = {};
  unsigned rejection_count = 0;
  for (uint32_t end = UINT32_MAX; end > 0;) {
    zeroing.draws.count = 0;
    for (uint32_t i = 0; i < GNAW_MIN(end, shrinker->base.draw_count); i++)
      if (shrinker->base.draws[i].site == site && can_zero(shrinker, i))
        GNAW_PUSH(&zeroing.draws, i);
    uint64_t kept_count =
        zero_suffix(shrinker, keep_first_draws, &zeroing, zeroing.draws.count, &rejection_count);
    while (rejection_count > 1 && kept_count > 0 &&
           is_regular_draw(shrinker, zeroing.draws.items[kept_count - 1]))
      kept_count--;
    end = kept_count > 0 ? zeroing.draws.items[kept_count - 1] : 0;
  }
  free(zeroing.draws.items);
}

static void zero_string(struct gnaw_shrinker *shrinker, size_t index, bool must_occur) {
  struct zeroing zeroing = {.end = UINT32_MAX};
  unsigned rejection_count = 0;
  while (zeroing.end > 0 && (zeroing.string = gnaw_get_sequence(shrinker, index)) &&
         zeroing.string->kind == GNAW_SEQUENCE_STRING) {
    const struct gnaw_sequence *string = zeroing.string;
    if (must_occur && string->count <= MAX_SHORT_STRING_LENGTH) return;
    zeroing.filler = find_simplest_byte(shrinker, string, must_occur);
    uint32_t end = GNAW_MIN(zeroing.end, string->count);
    while (end > 0 && *gnaw_get_element_choices(&shrinker->structure, string, end - 1, end).data ==
                          zeroing.filler)
      end--;
    zeroing.end = end;
    uint64_t kept_count =
        zero_suffix(shrinker, keep_first_characters, &zeroing, end, &rejection_count);
    zeroing.end = (uint32_t)kept_count - (kept_count > 0);
  }
}

static bool insert_key(uint64_t *keys, size_t *count, uint64_t key) {
  for (size_t i = 0; i < *count; i++)
    if (keys[i] == key) return false;
  keys[(*count)++] = key;
  return true;
}

void gnaw_zero_all_integers(struct gnaw_shrinker *shrinker) {
  struct zeroing zeroing = {};
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (gnaw_is_integer(&shrinker->base.draws[i]) && can_zero(shrinker, i))
      GNAW_PUSH(&zeroing.draws, i);
  keep_first_draws(shrinker, &zeroing, 0);
  gnaw_try_candidate(shrinker);
  free(zeroing.draws.items);
}

void gnaw_zero_values(struct gnaw_shrinker *shrinker) {
  uint64_t sites[MAX_ZEROED_SITES];
  size_t count = 0;
  for (uint32_t i = 0; i < shrinker->base.draw_count && count < MAX_ZEROED_SITES; i++) {
    const struct gnaw_draw *draw = &shrinker->base.draws[i];
    if (draw->kind != GNAW_CONTINUE && !is_zeroed(draw) &&
        insert_key(sites, &count, draw->site->id))
      zero_site(shrinker, draw->site);
  }
  for (size_t i = 0; gnaw_get_sequence(shrinker, i); i++) {
    zero_string(shrinker, i, false);
    zero_string(shrinker, i, true);
  }
}

struct ranked_scalar {
  const struct gnaw_scalar *scalar;
  uint64_t key, value; /* scalars with equal keys get equal values */
};

static int compare_keys(const void *kept_count, const void *right) {
  const struct ranked_scalar *a = kept_count, *b = right;
  return a->key != b->key ? (a->key > b->key) - (a->key < b->key)
                          : (a->scalar > b->scalar) - (a->scalar < b->scalar);
}

static int compare_positions(const void *kept_count, const void *right) {
  const struct ranked_scalar *a = kept_count, *b = right;
  return (a->scalar > b->scalar) - (a->scalar < b->scalar);
}

/* Assigns the simplest values in order of first occurrence. Equal values stay equal. */
static void rank_by_occurrence(const struct gnaw_shrinker *shrinker, struct ranked_scalar *scalars,
                               size_t count) {
  struct gnaw_hash_map first_indexes = {};
  uint64_t next = scalars[0].scalar->simplest;
  for (size_t i = 0; i < count; i++) {
    uint64_t key = gnaw_mix_bits(scalars[i].scalar->value),
             first = gnaw_get_map_value(&first_indexes, key);
    scalars[i].value = first ? scalars[first - 1].value : next;
    if (first) continue;
    gnaw_set_map_value(&first_indexes, key, i + 1);
    gnaw_advance_scalar_value(shrinker, scalars[0].scalar, &next);
  }
  gnaw_free_hash_map(&first_indexes);
}

/* Assigns consecutive values in the same order, with the first scalar as simple as its bounds
 * allow. */
static void rank_by_value(struct ranked_scalar *scalars, size_t count) {
  const struct gnaw_scalar *first = scalars[0].scalar;
  qsort(scalars, count, sizeof *scalars, compare_keys);
  uint64_t rank = 0;
  for (size_t i = 0; i < count; i++) {
    rank += i > 0 && scalars[i].key != scalars[i - 1].key;
    scalars[i].value = rank;
  }
  qsort(scalars, count, sizeof *scalars, compare_positions);
  uint64_t below = GNAW_MIN(scalars[0].value, first->simplest - first->min);
  for (size_t i = 0; i < count; i++) scalars[i].value += first->simplest - below;
}

/* Gives every scalar that is not the simplest the value that is nearest to the simplest. */
static void rank_equally(struct ranked_scalar *scalars, size_t count) {
  const struct gnaw_scalar *nearest = scalars[0].scalar;
  for (size_t i = 0; i < count; i++)
    if (scalars[i].scalar->distance - 1 < nearest->distance - 1) nearest = scalars[i].scalar;
  for (size_t i = 0; i < count; i++)
    scalars[i].value = scalars[i].scalar->distance > 0 ? nearest->value : scalars[i].scalar->value;
}

static bool try_ranks(struct gnaw_shrinker *shrinker, const struct ranked_scalar *scalars,
                      size_t count) {
  size_t same = 0;
  while (same < count && scalars[same].value == scalars[same].scalar->value) same++;
  if (same == count ||
      gnaw_compare_scalar_values(shrinker, scalars[same].scalar, scalars[same].value,
                                 scalars[same].scalar->value) > 0)
    return false;
  for (size_t i = same; i < count; i++)
    gnaw_replace_scalar(shrinker, scalars[i].scalar, scalars[i].value);
  return gnaw_commit_candidate(shrinker);
}

static void compress_class(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *first) {
  const struct gnaw_scalar *last = shrinker->scalars.items + shrinker->scalars.count;
  struct ranked_scalar *scalars = gnaw_allocate((size_t)(last - first), sizeof *scalars);
  size_t count = 0;
  for (const struct gnaw_scalar *scalar = first; scalar < last; scalar++)
    if (scalar->value_class == first->value_class && !scalar->is_branch_choice)
      scalars[count++] =
          (struct ranked_scalar){.scalar = scalar, .key = scalar->value - first->min};
  rank_by_occurrence(shrinker, scalars, count);
  bool is_accepted = count < 2 || try_ranks(shrinker, scalars, count);
  if (!is_accepted && count > MAX_UNSEARCHED_VALUES) {
    rank_equally(scalars, count);
    is_accepted = try_ranks(shrinker, scalars, count);
  }
  if (!is_accepted) {
    rank_by_value(scalars, count);
    try_ranks(shrinker, scalars, count);
  }
  free(scalars);
}

void gnaw_compress_ranks(struct gnaw_shrinker *shrinker) {
  uint64_t value_classes[MAX_COMPRESSED_CLASSES];
  size_t count = 0;
  for (size_t i = 0; i < gnaw_count_scalars(shrinker) && count < MAX_COMPRESSED_CLASSES; i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (!scalar->is_branch_choice && insert_key(value_classes, &count, scalar->value_class))
      compress_class(shrinker, scalar);
  }
}

/* The negated value of `draw` if it is in bounds, and otherwise its value. */
static uint64_t get_negated_value(const struct gnaw_draw *draw) {
  uint64_t value = draw->kind == GNAW_DOUBLE
                       ? gnaw_double_to_bits(-gnaw_bits_to_double(draw->value))
                       : -draw->value;
  /* The minimum of a signed type has no negation, so the maximum replaces it. */
  if (draw->kind == GNAW_INT && draw->value == draw->min && draw->min == ~draw->max)
    return draw->max;
  bool is_signed = draw->kind == GNAW_INT || draw->kind == GNAW_DOUBLE;
  return is_signed && draw->value != 0 && gnaw_is_in_bounds(draw, value) ? value : draw->value;
}

void gnaw_negate_values(struct gnaw_shrinker *shrinker) {
  const struct gnaw_draw *draws = shrinker->base.draws;
  bool has_negated = false;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    if (get_negated_value(&draws[i]) == draws[i].value) continue;
    if (!has_negated && (int64_t)draws[i].value > 0) return;
    has_negated = true;
    gnaw_replace_number(shrinker, i, get_negated_value(&draws[i]));
  }
  gnaw_try_candidate(shrinker);
}
