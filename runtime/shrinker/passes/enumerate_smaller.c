#include "shrinker/passes/enumerate_smaller.h"

#include "enumerator/enumerator.h"
#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"
#include "shrinker/shape.h"
#include "shrinker/site_info.h"
#include "trace/successor.h"

#include <math.h>

constexpr unsigned MAX_ENUMERATED_DRAWS = 512;
constexpr unsigned MAX_BASE_VALUE_CASES = 600;
constexpr unsigned MAX_SMALL_DOMAIN_CASES = 300;
constexpr unsigned MAX_ENUMERATED_VALUES =
    4; /* a case with more values has too many simpler cases */
constexpr unsigned MAX_SINGLE_VALUE_CASES = 100;
constexpr unsigned MAX_MULTIPLE_VALUE_CASES = 600;
constexpr unsigned ENUMERATION_BUDGET = 4000;

/* The values that are enumerated for a draw. Sizes and flags always take all of theirs. */
enum value_set { BASE_VALUES, SMALL_DOMAINS, ALL_VALUES };

struct enumeration {
  struct gnaw_value_iterator iterator;
  struct gnaw_shrinker *shrinker;
  enum value_set value_set;
  bool simplest_recurses; /* so the case of all simplest values is not small */
};

static bool advance_base_character(const struct gnaw_shrinker *shrinker,
                                   const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                   uint64_t *character) {
  const char *alphabet = gnaw_get_draw_text(trace, draw);
  uint64_t current = gnaw_get_character_rank(draw->kind, alphabet, (uint32_t)*character),
           next = UINT64_MAX;
  uint64_t last = gnaw_count_characters(draw->kind, alphabet) - 1;
  for (size_t i = 0; i < shrinker->scalars.count; i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (gnaw_get_scalar_draw(shrinker, scalar)->kind == draw->kind && scalar->max == last &&
        scalar->value > current)
      next = GNAW_MIN(next, scalar->value);
  }
  if (next == UINT64_MAX) return false;
  *character = gnaw_get_character_by_rank(draw->kind, alphabet, (uint32_t)next);
  return true;
}

static bool advance_base_number(const struct gnaw_trace *base, const struct gnaw_draw *draw,
                                uint64_t *value) {
  uint64_t current = *value;
  for (const struct gnaw_draw *old = base->draws; old < base->draws + base->draw_count; old++)
    if (old->kind == draw->kind && gnaw_is_in_bounds(draw, old->value) &&
        (old->site->name_hash == draw->site->name_hash || old->max == draw->max) &&
        gnaw_compare_numbers(draw->kind, old->value, current) > 0 &&
        (*value == current || gnaw_compare_numbers(draw->kind, old->value, *value) < 0))
      *value = old->value;
  return *value != current;
}

/* The fewest draws known to follow `value` in its span, or 0. */
static uint64_t get_branch_size(const struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw,
                                uint64_t value) {
  return gnaw_get_map_value(&shrinker->site_info,
                            gnaw_make_site_key(GNAW_SITE_BRANCH_SIZE, draw->site, value));
}

/* The first value to enumerate: the simplest, unless another is known to have fewer draws after it.
 */
static uint64_t get_first_value(const struct enumeration *enumeration,
                                const struct gnaw_draw *draw) {
  const struct gnaw_shrinker *shrinker = enumeration->shrinker;
  if (enumeration->simplest_recurses && draw->kind == GNAW_BOOL &&
      draw->site == shrinker->base.draws[0].site)
    return true;
  uint64_t first = gnaw_get_simplest(draw), value = first;
  while (enumeration->simplest_recurses && gnaw_is_branch_choice(shrinker, draw) &&
         gnaw_advance_number(draw, &value))
    if (get_branch_size(shrinker, draw, value) - 1 < get_branch_size(shrinker, draw, first) - 1 &&
        get_branch_size(shrinker, draw, first) > 0)
      first = value;
  return first;
}

/* A lower bound on the draws that are added by advancing `draw` to `value`. */
static uint64_t get_min_growth(const struct enumeration *enumeration, const struct gnaw_draw *draw,
                               uint64_t value) {
  const struct gnaw_shrinker *shrinker = enumeration->shrinker;
  if (draw->kind == GNAW_CONTINUE) return 1;
  if (!gnaw_is_branch_choice(shrinker, draw) || draw->value != get_first_value(enumeration, draw))
    return 0;
  uint64_t before = get_branch_size(shrinker, draw, draw->value);
  return before > 0 && get_branch_size(shrinker, draw, value) > before;
}

/* An integer that selects a branch by subrange has many equivalent values. */
static bool has_few_values(const struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw) {
  return gnaw_is_tag_candidate(draw) && (!gnaw_is_integer(draw) || draw->max - draw->min < 3 ||
                                         !gnaw_is_branch_choice(shrinker, draw));
}

static bool advance_in_set(const struct enumeration *enumeration, const struct gnaw_trace *trace,
                           const struct gnaw_draw *draw, uint64_t *value) {
  const struct gnaw_shrinker *shrinker = enumeration->shrinker;
  if (enumeration->value_set == ALL_VALUES || draw->kind <= GNAW_BOOL ||
      (enumeration->value_set == SMALL_DOMAINS && has_few_values(shrinker, draw)) ||
      gnaw_has_site_flag(shrinker, GNAW_SITE_IS_SIZE, draw) ||
      gnaw_has_site_flag(shrinker, GNAW_SITE_IS_LENGTH, draw))
    return gnaw_advance_scalar(trace, draw, value);
  return gnaw_is_string(draw) ? advance_base_character(shrinker, trace, draw, value)
                              : advance_base_number(&shrinker->base, draw, value);
}

static bool advance_enumerated_value(const struct gnaw_value_iterator *self,
                                     const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                     uint64_t *value) {
  const struct enumeration *enumeration = (const struct enumeration *)self;
  const struct gnaw_shrinker *shrinker = enumeration->shrinker;
  if (gnaw_is_string(draw)) return advance_in_set(enumeration, trace, draw, value);
  uint64_t first = get_first_value(enumeration, draw);
  if (*value == first && first != gnaw_get_simplest(draw))
    *value = gnaw_get_simplest(draw);
  else if (!advance_in_set(enumeration, trace, draw, value) ||
           (*value == first && !advance_in_set(enumeration, trace, draw, value)))
    return false;
  return trace->draw_count + get_min_growth(enumeration, draw, *value) <= shrinker->base.draw_count;
}

/* Tries the case that starts with `prefix`. If the simplest value recurses, it then ends the open
 * branches one draw at a time. Returns whether a candidate was accepted. */
static bool try_prefix(const struct enumeration *enumeration, struct gnaw_slice prefix) {
  struct gnaw_shrinker *shrinker = enumeration->shrinker;
  size_t prefix_size = prefix.size;
  gnaw_replace_draws(shrinker, 0, shrinker->base.draw_count, prefix);
  while (!gnaw_try_candidate(shrinker)) {
    const struct gnaw_trace *last_trace = shrinker->last_trace;
    uint32_t index = 0,
             end = last_trace ? GNAW_MIN(last_trace->draw_count, shrinker->base.draw_count) : 0;
    while (index < end && (last_trace->draws[index].offset < prefix_size ||
                           !gnaw_is_tag_candidate(&last_trace->draws[index]) ||
                           last_trace->draws[index].value ==
                               get_first_value(enumeration, &last_trace->draws[index])))
      index++;
    if (index == end) return false;
    uint64_t value = get_first_value(enumeration, &last_trace->draws[index]);
    struct gnaw_slice first_choice = {(const uint8_t *)&value,
                                      gnaw_get_draw_width(&last_trace->draws[index])};
    gnaw_replace_draws(shrinker, 0, 0, gnaw_get_draw_choices(last_trace, 0, index));
    gnaw_replace_draws(shrinker, 0, shrinker->base.draw_count, first_choice);
    prefix_size = last_trace->draws[index].offset + first_choice.size;
  }
  return true;
}

/* Returns whether every simpler case was enumerated. */
static bool enumerate_value_set(struct gnaw_shrinker *shrinker, enum value_set value_set,
                                unsigned max_cases) {
  struct enumeration enumeration = {
      .iterator = {advance_enumerated_value}, .shrinker = shrinker, .value_set = value_set};
  if (shrinker->has_improvement || max_cases == 0) return false;
  gnaw_replace_draws(shrinker, 0, shrinker->base.draw_count, (struct gnaw_slice){});
  if (gnaw_try_candidate(shrinker)) return false;
  enumeration.simplest_recurses =
      !shrinker->last_trace || shrinker->last_trace->draw_count > shrinker->base.draw_count;
  struct gnaw_enumerator *enumerator = gnaw_create_enumerator();
  gnaw_set_value_iterator(enumerator, &enumeration.iterator);
  uint64_t executions = shrinker->execution_count;
  struct gnaw_input input;
  bool has_more;
  while ((has_more = gnaw_get_next_enumerated_input(enumerator, &input)) && max_cases-- > 0) {
    if (try_prefix(&enumeration, input.bytes) || !gnaw_can_continue(shrinker)) break;
    if (shrinker->last_trace && gnaw_compare_traces(shrinker->last_trace, &shrinker->base) < 0)
      gnaw_add_enumerated_trace(enumerator, shrinker->last_trace);
    else if (input.bytes.size == 0)
      break;
  }
  gnaw_free_enumerator(enumerator);
  shrinker->enumeration_executions += shrinker->execution_count - executions;
  return !has_more;
}

static bool has_two_children(const struct gnaw_shrinker *shrinker, uint32_t head) {
  uint32_t child = gnaw_find_recursion(shrinker, head, head + 1);
  return child != GNAW_NO_INDEX &&
         gnaw_find_recursion(shrinker, head, shrinker->structure.span_ends.items[child]) !=
             GNAW_NO_INDEX;
}

/* Whether the case is a tree, or a value determines later draws in a way that no sequence explains.
 */
static bool has_free_shape(struct gnaw_shrinker *shrinker) {
  const struct gnaw_draw *draws = shrinker->base.draws;
  const struct gnaw_sequence *steps = gnaw_find_longest_steps(shrinker);
  bool is_trivial = gnaw_has_trivial_values(shrinker);
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    bool is_in_step =
        steps && draws[steps->first].kind == GNAW_CONTINUE && steps->first <= i && i < steps->end;
    bool decides = gnaw_has_site_flag(shrinker, GNAW_SITE_IS_SIZE, &draws[i]) ||
                   (gnaw_is_branch_choice(shrinker, &draws[i]) && !is_in_step) ||
                   gnaw_find_recursion(shrinker, i, i + 1) != GNAW_NO_INDEX;
    if (has_two_children(shrinker, i) || (decides && !is_trivial)) return true;
  }
  return false;
}

/* The number of cases to enumerate, for values that may be one solution of several. */
static unsigned get_enumeration_budget(const struct gnaw_shrinker *shrinker, size_t value_count,
                                       size_t fraction_count) {
  if (value_count > MAX_ENUMERATED_VALUES)
    return shrinker->has_non_monotonic_step && !gnaw_find_longest_steps(shrinker)
               ? MAX_MULTIPLE_VALUE_CASES
               : 0;
  if (value_count == 1 && shrinker->structure.sequences.count == 0)
    return fraction_count ? MAX_SINGLE_VALUE_CASES : 0;
  /* An exact value in a sequence is most likely the only one that fails. */
  bool has_sparse_failures = shrinker->structure.sequences.count > 0
                                 ? shrinker->has_non_monotonic_step
                                 : shrinker->is_non_monotonic;
  return has_sparse_failures || fraction_count > 0 ? MAX_MULTIPLE_VALUE_CASES : 0;
}

void gnaw_enumerate_smaller(struct gnaw_shrinker *shrinker) {
  if (shrinker->base.draw_count > MAX_ENUMERATED_DRAWS ||
      shrinker->enumeration_executions > ENUMERATION_BUDGET)
    return;
  size_t fraction_count = 0, non_scalar_count = 0; /* doubles that are not scalars */
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    const struct gnaw_draw *draw = &shrinker->base.draws[i];
    if (draw->kind != GNAW_DOUBLE || gnaw_count_fraction_bits(draw->value) == 0) continue;
    fraction_count += isfinite(gnaw_bits_to_double(draw->value)) != 0;
    non_scalar_count++;
  }
  size_t value_count = gnaw_count_scalars(shrinker) + non_scalar_count;
  if ((has_free_shape(shrinker) ||
       (non_scalar_count > 0 && value_count <= MAX_ENUMERATED_VALUES)) &&
      enumerate_value_set(shrinker, BASE_VALUES, MAX_BASE_VALUE_CASES)) {
    shrinker->enumerated_round = shrinker->round;
    enumerate_value_set(shrinker, SMALL_DOMAINS, MAX_SMALL_DOMAIN_CASES);
  }
  enumerate_value_set(shrinker, ALL_VALUES,
                      get_enumeration_budget(shrinker, value_count, fraction_count));
}
