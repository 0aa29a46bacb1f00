#include "mutator/value_mutators.h"

#include "mutator/interesting_numbers.h"
#include "mutator/interesting_strings.h"
#include "mutator/string_mutators.h"
#include "trace/structure.h"

static bool is_mutable_number(const struct gnaw_draw *draw) {
  return !gnaw_is_string(draw) && gnaw_is_mutable_draw(draw);
}

static bool is_quantity(const struct gnaw_draw *draw) {
  return draw->kind > GNAW_DYNAMIC_LABEL && is_mutable_number(draw);
}

static bool is_mutable_string(const struct gnaw_draw *draw) {
  return gnaw_is_string(draw) && gnaw_is_mutable_draw(draw);
}

__attribute__((always_inline)) static inline const struct gnaw_draw *
select_draw(struct gnaw_mutation *mutation, bool (*is_eligible)(const struct gnaw_draw *)) {
  const struct gnaw_trace *parent = mutation->parent;
  uint32_t count = parent->draw_count;
  if (count == 0) return nullptr;
  uint64_t bits = gnaw_get_random_bits(&mutation->context->random);
  uint32_t offset = (uint32_t)gnaw_reduce_to_range(bits, count);
  /* A second random index keeps the draw after each flag from being selected twice as often. */
  if (!is_eligible(&parent->draws[offset]))
    offset = (uint32_t)gnaw_reduce_to_range(bits << 32, count);
  for (uint32_t step = 0; step < GNAW_MIN(count, 64);
       step++, offset = offset + 1 < count ? offset + 1 : 0)
    if (is_eligible(&parent->draws[offset])) return &parent->draws[offset];
  return nullptr;
}

static void copy_parent(struct gnaw_mutation *mutation) {
  gnaw_write_bytes(&mutation->out, mutation->parent->choices, mutation->parent->choices_size);
}

static void set_value(struct gnaw_mutation *mutation, const struct gnaw_draw *draw,
                      uint64_t value) {
  if (mutation->out.size == 0) copy_parent(mutation);
  mutation->changed_start = draw->offset;
  mutation->changed_end = draw->offset + gnaw_get_draw_width(draw);
  gnaw_overwrite_number(&mutation->out, draw->offset, gnaw_get_draw_width(draw), value);
}

static uint64_t generate_different_value(struct gnaw_mutation *mutation,
                                         const struct gnaw_draw *draw) {
  mutation->context->near_draw = (uint32_t)(draw - mutation->parent->draws);
  uint64_t value = is_quantity(draw) && gnaw_one_in(&mutation->context->random, 4)
                       ? draw->value
                       : gnaw_generate_number(mutation->context, mutation->parent, draw);
  if (value != draw->value) return value;
  if (!gnaw_is_tag_candidate(draw)) return gnaw_perturb_number(mutation->context, draw, value);
  value = draw->min + gnaw_get_random_below(&mutation->context->random, draw->max - draw->min);
  return value == draw->value ? draw->max : value;
}

/* A long input costs more to execute, so it gets more changes at once. */
bool gnaw_replace_values(struct gnaw_mutation *mutation) {
  do {
    const struct gnaw_draw *draw = select_draw(mutation, is_mutable_number);
    if (!draw) break;
    set_value(mutation, draw, generate_different_value(mutation, draw));
  } while (gnaw_get_random_below(&mutation->context->random,
                                 64 + 3 * GNAW_MIN(mutation->parent->draw_count, 512)) >= 48);
  return mutation->out.size > 0;
}

static struct gnaw_slice find_donor_string(const struct gnaw_trace *donor,
                                           const struct gnaw_draw *draw) {
  for (uint32_t i = 0; donor && i < donor->draw_count; i++)
    if (donor->draws[i].site == draw->site && gnaw_is_string(&donor->draws[i]))
      return gnaw_get_draw_content(donor, &donor->draws[i]);
  return (struct gnaw_slice){};
}

/* Mutates a string that has gnaw_string_operations. */
static bool mutate_structured_string(struct gnaw_mutation *mutation, const struct gnaw_draw *draw,
                                     bool must_shorten) {
  const struct gnaw_trace *parent = mutation->parent;
  struct gnaw_mutation_context *context = mutation->context;
  size_t index = (size_t)(draw - parent->draws);
  gnaw_write_draws(&mutation->out, parent, 0, index);
  struct gnaw_byte_writer string = gnaw_begin_string(&mutation->out);
  struct gnaw_sample result = {.data = string.data, .capacity = string.capacity};
  struct gnaw_string_mutation request = {
      .text = gnaw_get_draw_content(parent, draw),
      .donor = find_donor_string(context->donor, draw),
      .token = gnaw_select_token(context->dictionary, &context->random),
      .must_shorten = must_shorten};
  if (!gnaw_get_string_operations(parent, draw)
           ->mutate(gnaw_get_normalizer_data(parent, draw), &context->random, &request, &result))
    return false;
  string.size = result.size;
  mutation->changed_start = mutation->out.size;
  gnaw_end_string(&mutation->out, &string);
  mutation->changed_end = mutation->out.size;
  gnaw_write_draws(&mutation->out, parent, index + 1, parent->draw_count);
  return true;
}

bool gnaw_mutate_string_draw(struct gnaw_mutation *mutation) {
  const struct gnaw_trace *parent = mutation->parent;
  const struct gnaw_draw *draw = select_draw(mutation, is_mutable_string);
  if (!draw) return false;
  struct gnaw_mutation_context *context = mutation->context;
  if (gnaw_get_string_operations(parent, draw) && !gnaw_one_in(&context->random, 16))
    return mutate_structured_string(mutation, draw, false);
  size_t index = (size_t)(draw - parent->draws);
  gnaw_write_draws(&mutation->out, parent, 0, index);
  struct gnaw_byte_writer string = gnaw_begin_string(&mutation->out);
  const struct gnaw_draw_metadata *metadata = gnaw_get_draw_metadata(parent, draw);
  if (gnaw_one_in(&context->random, metadata && metadata->sample ? 3 : 12)) {
    size_t length =
        gnaw_generate_length(context, draw->min, draw->max, 16 + 2 * (size_t)draw->value);
    gnaw_generate_string(context, parent, draw, length, &string);
  } else {
    struct gnaw_slice content = gnaw_get_draw_content(parent, draw);
    struct gnaw_draw relaxed = *draw;
    /* An exact length may come from the previous draw, which is then updated to match. */
    if (draw->min == draw->max && index > 0 && draw[-1].value == draw->min &&
        is_quantity(draw - 1)) {
      relaxed.min = 0;
      relaxed.max = draw[-1].max;
    }
    gnaw_write_bytes(&string, content.data, content.size);
    do gnaw_mutate_string(context, parent, &relaxed, &string);
    while (gnaw_one_in(&context->random, 4));
  }
  mutation->changed_start = mutation->out.size;
  gnaw_end_string(&mutation->out, &string);
  mutation->changed_end = mutation->out.size;
  gnaw_write_draws(&mutation->out, parent, index + 1, parent->draw_count);
  if (draw->min == draw->max)
    gnaw_update_length_draw(&mutation->out, parent, index, draw->min, string.size);
  return true;
}

bool gnaw_shorten_string(struct gnaw_mutation *mutation) {
  const struct gnaw_draw *draw = select_draw(mutation, is_mutable_string);
  if (!draw || draw->value <= draw->min) return false;
  if (gnaw_get_string_operations(mutation->parent, draw))
    return mutate_structured_string(mutation, draw, true);
  struct gnaw_random *random = &mutation->context->random;
  uint32_t size = (uint32_t)draw->value;
  size_t removed = (size_t)gnaw_get_random_magnitude(random, size - draw->min),
         offset = size - removed;
  if (!gnaw_one_in(random, 3)) offset = (size_t)gnaw_get_random_below(random, offset + 1);
  gnaw_write_edited_string(&mutation->out, mutation->parent,
                           (size_t)(draw - mutation->parent->draws), offset, removed,
                           (struct gnaw_slice){});
  return true;
}

/* Makes the values of one site strictly ascending, within one list or tree. */
bool gnaw_sort_site(struct gnaw_mutation *mutation) {
  enum { MAX_SORTED = 256, GAP = 3 };
  const struct gnaw_trace *parent = mutation->parent;
  const struct gnaw_draw *chosen = select_draw(mutation, is_quantity), *draws[MAX_SORTED];
  if (!chosen || chosen->kind == GNAW_DOUBLE) return false;
  const struct gnaw_span *span = &parent->spans[chosen->span];
  while (span->parent != 0) span = &parent->spans[span->parent];
  uint64_t ranks[MAX_SORTED], remaining = chosen->max - chosen->min;
  size_t count = 0;
  for (uint32_t i = span->first; i < span->end && count < MAX_SORTED; i++) {
    const struct gnaw_draw *draw = &parent->draws[i];
    if (draw->site != chosen->site || draw->min != chosen->min || draw->max != chosen->max)
      continue;
    size_t offset = count;
    for (; offset > 0 && ranks[offset - 1] > draw->value - draw->min; offset--)
      ranks[offset] = ranks[offset - 1];
    ranks[offset] = draw->value - draw->min;
    draws[count++] = draw;
  }
  if (count < 2 || remaining < count) return false;
  /* Equal values are separated, far enough for another to fit between them if the bounds allow. */
  uint64_t gap = remaining / count > GAP ? GAP : 1;
  for (size_t i = 0; i < count; i++) {
    if (i > 0 && ranks[i] <= ranks[i - 1]) ranks[i] = ranks[i - 1] + gap;
    ranks[i] = GNAW_MIN(ranks[i], remaining - (count - 1 - i) * gap);
    set_value(mutation, draws[i], chosen->min + ranks[i]);
  }
  return true;
}

void gnaw_write_varied_draws(struct gnaw_mutation *mutation, uint32_t first, uint32_t end,
                             uint64_t redrawn) {
  const struct gnaw_trace *parent = mutation->parent;
  struct gnaw_provider *base = &mutation->provider->base;
  size_t shift = mutation->out.size - gnaw_get_choice_offset(parent, first);
  gnaw_write_draws(&mutation->out, parent, first, end);
  for (uint32_t i = first; redrawn != 0 && i < end; i++) {
    const struct gnaw_draw *draw = &parent->draws[i];
    if (redrawn >> GNAW_MIN(i - first, 63) & 1 && is_mutable_number(draw))
      gnaw_overwrite_number(
          &mutation->out, draw->offset + shift, gnaw_get_draw_width(draw),
          gnaw_normalize_bits(draw, base->provide_number(base, parent, draw, nullptr)));
  }
}

void gnaw_write_progression(struct gnaw_mutation *mutation, uint32_t first, uint32_t end,
                            uint64_t advanced, uint32_t count) {
  const struct gnaw_trace *parent = mutation->parent;
  uint64_t bits = gnaw_get_random_bits(&mutation->context->random);
  uint64_t stride = bits & 3 ? 1 : gnaw_get_random_magnitude(&mutation->context->random, 4096);
  for (uint64_t copy = 1; copy <= count; copy++) {
    size_t shift = mutation->out.size - gnaw_get_choice_offset(parent, first);
    gnaw_write_draws(&mutation->out, parent, first, end);
    for (uint32_t i = first; i < GNAW_MIN(end, first + 64); i++) {
      const struct gnaw_draw *draw = &parent->draws[i];
      if (!(advanced >> (i - first) & 1) || !gnaw_is_integer(draw) || !gnaw_is_mutable_draw(draw))
        continue;
      /* With the next draw as its length, each range starts where the previous one ends. */
      bool is_adjacent = (bits & 12) == 0 && i + 1 < end && gnaw_is_integer(draw + 1);
      uint64_t distance = copy * (is_adjacent ? draw[1].value : stride);
      uint64_t value = bits & 48 ? draw->value + distance : draw->value - distance;
      gnaw_overwrite_number(&mutation->out, draw->offset + shift, gnaw_get_draw_width(draw),
                            gnaw_normalize_bits(draw, value));
    }
  }
}

/* Replaces the choice bytes from a random draw on, which reaches cases that no typed mutation does.
 */
bool gnaw_mutate_raw_bytes(struct gnaw_mutation *mutation) {
  struct gnaw_byte_writer *out = &mutation->out;
  struct gnaw_random *random = &mutation->context->random;
  copy_parent(mutation);

  size_t offset = gnaw_get_choice_offset(
      mutation->parent, gnaw_get_random_below(random, mutation->parent->draw_count | 1));
  out->size = GNAW_MIN(offset, out->size);
  for (uint64_t words = gnaw_get_random_magnitude(random, 64); words > 0; words--)
    gnaw_write_number(out, 8, gnaw_get_random_bits(random));
  return true;
}
