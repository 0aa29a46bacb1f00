#include "shrinker/passes/canonical_values.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"
#include "trace/successor.h"

#include <stdlib.h>

constexpr size_t MIN_REWRITTEN_VALUES = 16;
constexpr size_t MAX_REWRITTEN_SITES = 16;

/* The scalars of one site that have the same bounds. */
struct site_values {
  GNAW_VECTOR(const struct gnaw_scalar *) scalars;
  bool is_below;      /* their total is on the negative side of the simplest value */
  bool counts_up;     /* distinct values are consecutive, and not in the order of simplicity */
  uint64_t remainder; /* of that total, after the multiples of the bound */
};

static uint64_t get_max_distance(const struct site_values *values) {
  const struct gnaw_scalar *first = values->scalars.items[0];
  return values->is_below ? first->simplest - first->min : first->max - first->simplest;
}

/* Writes simplest values, then the remainder, then `amount` - 1 values at the bound. */
static void write_concentrated(struct gnaw_shrinker *shrinker, const void *context,
                               uint64_t amount) {
  const struct site_values *values = context;
  for (size_t i = 0; i < values->scalars.count; i++) {
    const struct gnaw_scalar *scalar = values->scalars.items[i];
    uint64_t from_end = values->scalars.count - i;
    uint64_t distance = from_end > amount    ? 0
                        : from_end == amount ? values->remainder
                                             : get_max_distance(values);
    gnaw_replace_scalar(shrinker, scalar,
                        scalar->simplest + (values->is_below ? -distance : distance));
  }
}

/* Tries the simplest values that have the same total, and then smaller totals. With
 * `ignores_signs`, it is the total of the distances. */
static void concentrate_total(struct gnaw_shrinker *shrinker, struct site_values *values,
                              bool ignores_signs) {
  double total = 0;
  for (size_t i = 0; i < values->scalars.count; i++)
    total +=
        (double)values->scalars.items[i]->distance * (values->scalars.items[i]->is_below ? -1 : 1);
  values->is_below = !ignores_signs && total < 0;
  values->remainder = 0;
  uint64_t max_distance = get_max_distance(values), quotient = 0;
  for (size_t i = 0; i < values->scalars.count && max_distance > 0; i++) {
    const struct gnaw_scalar *scalar = values->scalars.items[i];
    uint64_t multiples = scalar->distance / max_distance, rest = scalar->distance % max_distance;
    if (!ignores_signs && scalar->is_below != values->is_below) {
      multiples = ~multiples;
      rest = max_distance - rest;
    }
    bool carries = rest >= max_distance - values->remainder;
    values->remainder += rest - (carries ? max_distance : 0);
    quotient += multiples + carries;
  }
  if (max_distance > 0 && quotient < values->scalars.count)
    gnaw_find_minimum(shrinker, write_concentrated, values, quotient + 2, true);
}

/* Writes simplest values, and ends with the `amount` next simplest in order. */
static void write_distinct(struct gnaw_shrinker *shrinker, const void *context, uint64_t amount) {
  const struct site_values *values = context;
  uint64_t value = values->scalars.items[0]->simplest;
  for (size_t i = 0; i < values->scalars.count; i++) {
    bool advances = values->scalars.count - i <= amount;
    if (advances && values->counts_up)
      value += value != values->scalars.items[i]->max;
    else if (advances)
      gnaw_advance_scalar_value(shrinker, values->scalars.items[i], &value);
    gnaw_replace_scalar(shrinker, values->scalars.items[i], value);
  }
}

/* Tries the simplest values of which as many are distinct, and then fewer. Positive values alone
 * may need fewer elements, so both orders are searched. */
static void minimize_distinct_count(struct gnaw_shrinker *shrinker, struct site_values *values) {
  struct gnaw_hash_map distinct = {};
  for (size_t i = 0; i < values->scalars.count; i++)
    gnaw_set_map_value(&distinct, gnaw_mix_bits(values->scalars.items[i]->value), 1);
  uint64_t amount = gnaw_find_minimum(shrinker, write_distinct, values, distinct.count, true);
  values->counts_up = true;
  if (amount >= MIN_REWRITTEN_VALUES)
    gnaw_find_minimum(shrinker, write_distinct, values, GNAW_MIN(amount + 1, values->scalars.count),
                      true);
  gnaw_free_hash_map(&distinct);
}

static void rewrite_site(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *first) {
  const struct gnaw_site *site = gnaw_get_scalar_draw(shrinker, first)->site;
  struct site_values values = {};
  size_t nonzero_count = 0;
  for (const struct gnaw_scalar *scalar = first;
       scalar < shrinker->scalars.items + shrinker->scalars.count; scalar++) {
    if (gnaw_get_scalar_draw(shrinker, scalar)->site != site || scalar->is_branch_choice ||
        scalar->min != first->min || scalar->max != first->max)
      continue;
    GNAW_PUSH(&values.scalars, scalar);
    nonzero_count += scalar->distance > 0;
  }
  if (nonzero_count >= MIN_REWRITTEN_VALUES) {
    concentrate_total(shrinker, &values, false);
    if (!shrinker->has_improvement) concentrate_total(shrinker, &values, true);
    if (!shrinker->has_improvement) minimize_distinct_count(shrinker, &values);
  }
  free(values.scalars.items);
  gnaw_update_base(shrinker);
}

/* Writes simplest strings, and ends with the `amount` next simplest in order. */
static void write_distinct_strings(struct gnaw_shrinker *shrinker, const void *context,
                                   uint64_t amount) {
  const gnaw_index_vector *strings = context;
  const struct gnaw_trace *base = &shrinker->base;
  const struct gnaw_draw *first = &base->draws[strings->items[0]];
  struct gnaw_byte_buffer content = {};
  gnaw_append_simplest_characters(base, first, (size_t)first->min, &content);
  for (size_t i = 0; i < strings->count; i++) {
    if (strings->count - i <= amount) gnaw_advance_string(base, first, &content);
    const struct gnaw_draw *draw = &base->draws[strings->items[i]];
    size_t from = draw->offset + GNAW_SIZE_PREFIX;
    gnaw_replace_substring(shrinker, strings->items[i], from, from + (size_t)draw->value,
                           gnaw_get_buffer_slice(&content));
  }
  gnaw_free_buffer(&content);
}

/* Tries the simplest strings of which as many are distinct, and then fewer. */
static void rewrite_string_site(struct gnaw_shrinker *shrinker, uint32_t first_index) {
  const struct gnaw_trace *base = &shrinker->base;
  const struct gnaw_draw *first = &base->draws[first_index];
  gnaw_index_vector strings = {};
  struct gnaw_hash_map distinct = {};
  for (uint32_t i = first_index; i < base->draw_count; i++) {
    const struct gnaw_draw *draw = &base->draws[i];
    if (draw->site != first->site || draw->kind != first->kind || draw->min != first->min) continue;
    struct gnaw_slice content = gnaw_get_draw_content(base, draw);
    gnaw_set_map_value(&distinct, gnaw_hash_bytes(content.data, content.size), 1);
    GNAW_PUSH(&strings, i);
  }
  if (distinct.count >= MIN_REWRITTEN_VALUES)
    gnaw_find_minimum(shrinker, write_distinct_strings, &strings, distinct.count, true);
  gnaw_free_hash_map(&distinct);
  free(strings.items);
  gnaw_update_base(shrinker);
}

/* Returns whether `site` is new to `sites`. */
static bool insert_site(struct gnaw_hash_map *sites, const struct gnaw_site *site) {
  uint64_t key = gnaw_mix_bits(site->id);
  if (gnaw_get_map_value(sites, key)) return false;
  gnaw_set_map_value(sites, key, 1);
  return true;
}

void gnaw_canonicalize_values(struct gnaw_shrinker *shrinker) {
  struct gnaw_hash_map sites = {};
  for (uint32_t i = 0; i < shrinker->base.draw_count && sites.count < MAX_REWRITTEN_SITES; i++)
    if (gnaw_is_string(&shrinker->base.draws[i]) &&
        insert_site(&sites, shrinker->base.draws[i].site))
      rewrite_string_site(shrinker, i);
  gnaw_clear_hash_map(&sites);
  for (size_t i = 0; i < gnaw_count_scalars(shrinker) && sites.count < MAX_REWRITTEN_SITES; i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (!scalar->is_branch_choice &&
        insert_site(&sites, gnaw_get_scalar_draw(shrinker, scalar)->site))
      rewrite_site(shrinker, scalar);
  }
  gnaw_free_hash_map(&sites);
}
