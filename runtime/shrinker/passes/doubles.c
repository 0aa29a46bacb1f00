#include "shrinker/passes/doubles.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"
#include "shrinker/scalars.h"
#include "trace/successor.h"

#include <float.h>
#include <math.h>

constexpr unsigned MIN_ROUNDED_FRACTIONS = 16;
constexpr unsigned SIMPLEST_DOUBLE_COUNT = 5;
constexpr unsigned MAX_EQUAL_DOUBLE_DISTANCE = 256;
constexpr unsigned MAX_REDISTRIBUTED_DOUBLES = 256;

struct double_edit {
  const struct gnaw_draw *draw;
  bool includes_equals;
  bool rounds_up;
};

static double get_magnitude(const struct double_edit *edit) {
  return __builtin_fabs(gnaw_bits_to_double(edit->draw->value));
}

static void replace_double(struct gnaw_shrinker *shrinker, const struct double_edit *edit,
                           double number) {
  const struct gnaw_draw *draw = edit->draw, *draws = shrinker->base.draws;
  uint64_t value = gnaw_double_to_bits(draw->flags & GNAW_FLOAT32 ? (double)(float)number : number);
  if (!gnaw_is_in_bounds(draw, value) || gnaw_compare_numbers(GNAW_DOUBLE, value, draw->value) >= 0)
    return;
  size_t first = (size_t)(draw - draws);
  size_t end = edit->includes_equals ? first + MAX_EQUAL_DOUBLE_DISTANCE : first + 1;
  for (size_t i = first; i < GNAW_MIN(end, shrinker->base.draw_count); i++)
    if (draws[i].kind == GNAW_DOUBLE && draws[i].value == draw->value)
      gnaw_replace_number(shrinker, i, value);
}

static void replace_magnitude(struct gnaw_shrinker *shrinker, const struct double_edit *edit,
                              double magnitude) {
  replace_double(shrinker, edit,
                 __builtin_copysign(magnitude, gnaw_bits_to_double(edit->draw->value)));
}

static bool try_double(struct gnaw_shrinker *shrinker, const struct double_edit *edit,
                       double number) {
  replace_double(shrinker, edit, number);
  return gnaw_try_candidate(shrinker);
}

static void keep_fraction_bits(struct gnaw_shrinker *shrinker, const void *context,
                               uint64_t amount) {
  const struct double_edit *edit = context;
  double step = gnaw_get_power_of_two(-(int)amount);
  uint64_t steps = (uint64_t)(get_magnitude(edit) / step) + edit->rounds_up;
  replace_magnitude(shrinker, edit, (double)steps * step);
}

/* A fraction is an odd multiple of its last fraction bit. */
static void set_odd_multiple(struct gnaw_shrinker *shrinker, const void *context, uint64_t amount) {
  const struct double_edit *edit = context;
  double step = gnaw_get_power_of_two(-gnaw_count_fraction_bits(edit->draw->value));
  replace_magnitude(shrinker, edit, (double)(2 * amount + 1) * step);
}

static void set_integer_part(struct gnaw_shrinker *shrinker, const void *context, uint64_t amount) {
  double magnitude = get_magnitude(context);
  replace_magnitude(shrinker, context, magnitude - (double)(uint64_t)magnitude + (double)amount);
}

static bool minimize_amount(struct gnaw_shrinker *shrinker, gnaw_candidate_builder *build_candidate,
                            const struct double_edit *edit, uint64_t current) {
  return gnaw_find_minimum(shrinker, build_candidate, edit, current, true) < current;
}

static bool simplify_fraction(struct gnaw_shrinker *shrinker, struct double_edit edit) {
  int fraction_bits = gnaw_count_fraction_bits(edit.draw->value);
  double magnitude = get_magnitude(&edit);
  for (int rounds_up = 0; rounds_up < 2; rounds_up++) {
    edit.rounds_up = rounds_up;
    if (minimize_amount(shrinker, keep_fraction_bits, &edit, (uint64_t)fraction_bits)) return true;
  }
  return minimize_amount(shrinker, set_integer_part, &edit, (uint64_t)magnitude) ||
         minimize_amount(shrinker, set_odd_multiple, &edit,
                         (uint64_t)(magnitude / gnaw_get_power_of_two(-fraction_bits)) / 2);
}

/* From this magnitude on, every value is an integer, and values increase with their bits. */
static double get_integer_limit(const struct gnaw_draw *draw) {
  return gnaw_get_power_of_two(gnaw_get_precision(draw));
}

static void set_exponent(struct gnaw_shrinker *shrinker, const void *context, uint64_t amount) {
  const struct double_edit *edit = context;
  replace_magnitude(shrinker, edit,
                    gnaw_get_power_of_two(gnaw_get_precision(edit->draw) + (int)amount));
}

static void set_bits_above_limit(struct gnaw_shrinker *shrinker, const void *context,
                                 uint64_t amount) {
  const struct double_edit *edit = context;
  uint64_t steps = amount << (DBL_MANT_DIG - gnaw_get_precision(edit->draw));
  replace_magnitude(
      shrinker, edit,
      gnaw_bits_to_double(gnaw_double_to_bits(get_integer_limit(edit->draw)) + steps));
}

static bool simplify_large_integer(struct gnaw_shrinker *shrinker, const struct double_edit *edit) {
  uint64_t above =
      gnaw_double_to_bits(get_magnitude(edit)) - gnaw_double_to_bits(get_integer_limit(edit->draw));
  return minimize_amount(shrinker, set_exponent, edit, (above >> 52) + 1) ||
         minimize_amount(shrinker, set_bits_above_limit, edit,
                         above >> (DBL_MANT_DIG - gnaw_get_precision(edit->draw)));
}

/* An odd number near the top of the draw's range, which has many digits in any base. */
static double get_large_odd_number(const struct gnaw_draw *draw) {
  double top = GNAW_MIN(GNAW_MAX(gnaw_bits_to_double(draw->max), 0), get_integer_limit(draw));
  return (double)((uint64_t)(top * 0.937) | 1);
}

static bool simplify_double(struct gnaw_shrinker *shrinker, struct double_edit edit) {
  const struct gnaw_draw *draw = edit.draw;
  double number = gnaw_bits_to_double(draw->value),
         largest = draw->flags & GNAW_FLOAT32 ? FLT_MAX : DBL_MAX;
  int fraction_bits = gnaw_count_fraction_bits(draw->value);
  if (fraction_bits == 0 && get_magnitude(&edit) <= get_integer_limit(draw) &&
      draw->value != gnaw_double_to_bits(-0.0))
    return false;
  uint64_t value = gnaw_get_simplest(draw);
  for (unsigned i = 0; i < SIMPLEST_DOUBLE_COUNT; i++)
    if (try_double(shrinker, &edit, gnaw_bits_to_double(value)))
      return true;
    else if (!gnaw_advance_number(draw, &value))
      break;
  if (try_double(shrinker, &edit, -number) || try_double(shrinker, &edit, 0.5) ||
      try_double(shrinker, &edit, gnaw_bits_to_double(draw->max)) ||
      try_double(shrinker, &edit, gnaw_bits_to_double(draw->min)))
    return true;
  if (!isfinite(number))
    return try_double(shrinker, &edit, largest) || try_double(shrinker, &edit, -largest);
  /* Any integer is simpler than any fraction. */
  if (fraction_bits > 0 && try_double(shrinker, &edit, get_large_odd_number(draw))) return true;
  if (fraction_bits > 0) return simplify_fraction(shrinker, edit);
  return number != 0 && simplify_large_integer(shrinker, &edit);
}

static bool is_near(const struct gnaw_draw *draw, const struct gnaw_draw *other) {
  double number = gnaw_bits_to_double(draw->value);
  return other->kind == GNAW_DOUBLE && __builtin_fabs(gnaw_bits_to_double(other->value) - number) <=
                                           GNAW_MAX(4, __builtin_fabs(number) / 8);
}

/* Decreases the integer part of a double, and moves the doubles near it by the same amount. */
static void move_nearby_doubles(struct gnaw_shrinker *shrinker, const void *context,
                                uint64_t amount) {
  const struct double_edit *edit = context;
  const struct gnaw_draw *draws = shrinker->base.draws;
  double change = __builtin_copysign((double)((uint64_t)get_magnitude(edit) - amount),
                                     gnaw_bits_to_double(edit->draw->value));
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    if (is_near(edit->draw, &draws[i]))
      gnaw_replace_number(shrinker, i,
                          gnaw_double_to_bits(gnaw_bits_to_double(draws[i].value) - change));
}

/* Halves draw `first`, and sets draw `second` to its largest finite magnitude. */
static bool rescale_doubles(struct gnaw_shrinker *shrinker, uint32_t first, uint32_t second) {
  const struct gnaw_draw *draws = shrinker->base.draws, *other = &draws[second];
  double largest = other->flags & GNAW_FLOAT32 ? FLT_MAX : DBL_MAX;
  double bound = gnaw_bits_to_double(other->value) < 0
                     ? GNAW_MAX(gnaw_bits_to_double(other->min), -largest)
                     : GNAW_MIN(gnaw_bits_to_double(other->max), largest);
  gnaw_replace_number(shrinker, first,
                      gnaw_double_to_bits(gnaw_bits_to_double(draws[first].value) / 2));
  gnaw_replace_number(shrinker, second, gnaw_double_to_bits(bound));
  return gnaw_try_candidate(shrinker);
}

static bool redistribute_double_pair(struct gnaw_shrinker *shrinker, uint32_t first,
                                     uint32_t second) {
  const struct gnaw_draw *draws = shrinker->base.draws;
  struct double_edit edit = {.draw = &draws[first]};
  double size = get_magnitude(&edit);
  if (!isfinite(size)) return false;
  if (size > get_integer_limit(edit.draw)) return rescale_doubles(shrinker, first, second);
  return gnaw_count_fraction_bits(draws[first].value) +
                 gnaw_count_fraction_bits(draws[second].value) >
             0 &&
         is_near(&draws[first], &draws[second]) &&
         minimize_amount(shrinker, move_nearby_doubles, &edit, (uint64_t)size);
}

void gnaw_redistribute_doubles(struct gnaw_shrinker *shrinker) {
  for (uint32_t i = 0, last = GNAW_NO_INDEX, amount = MAX_REDISTRIBUTED_DOUBLES;
       i < shrinker->base.draw_count && amount > 0; i++) {
    if (shrinker->base.draws[i].kind != GNAW_DOUBLE) continue;
    if (last != GNAW_NO_INDEX && redistribute_double_pair(shrinker, last, i)) return;
    last = i;
    amount--;
  }
}

static bool is_fraction(const struct gnaw_draw *draw) {
  return draw->kind == GNAW_DOUBLE && isfinite(gnaw_bits_to_double(draw->value)) &&
         gnaw_count_fraction_bits(draw->value) > 0;
}

enum bulk_rounding { ROUND_DOWN, ROUND_UP, REPLACE_WITH_INDEX };

static bool round_all_fractions(struct gnaw_shrinker *shrinker, enum bulk_rounding rounding) {
  uint32_t index = 0;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++) {
    struct double_edit edit = {.draw = &shrinker->base.draws[i], .rounds_up = rounding == ROUND_UP};
    if (edit.draw->kind != GNAW_DOUBLE) continue;
    if (rounding != REPLACE_WITH_INDEX && is_fraction(edit.draw))
      keep_fraction_bits(shrinker, &edit, 0);
    index++;
    /* Starting at a fraction makes the candidate simpler than the base. */
    if (rounding == REPLACE_WITH_INDEX && (shrinker->edits.count > 0 || is_fraction(edit.draw)))
      gnaw_replace_number(
          shrinker, i,
          gnaw_double_to_bits(gnaw_bits_to_double(gnaw_get_simplest(edit.draw)) + index));
  }
  return gnaw_commit_candidate(shrinker);
}

/* Turns many fractions into integers in one candidate, so that the passes for scalars apply to
 * them. Rounding may make values equal; their indexes are distinct. */
void gnaw_round_fractions(struct gnaw_shrinker *shrinker) {
  size_t fraction_count = 0;
  for (uint32_t i = 0; i < shrinker->base.draw_count; i++)
    fraction_count += is_fraction(&shrinker->base.draws[i]);
  if (fraction_count >= MIN_ROUNDED_FRACTIONS && !round_all_fractions(shrinker, ROUND_DOWN) &&
      !round_all_fractions(shrinker, ROUND_UP))
    round_all_fractions(shrinker, REPLACE_WITH_INDEX);
}

void gnaw_simplify_doubles(struct gnaw_shrinker *shrinker) {
  for (size_t i = 0; i < shrinker->base.draw_count && gnaw_can_continue(shrinker);) {
    const struct gnaw_draw *draw = &shrinker->base.draws[i];
    if (draw->kind == GNAW_DOUBLE &&
        !simplify_double(shrinker, (struct double_edit){.draw = draw, .includes_equals = true}))
      simplify_double(shrinker, (struct double_edit){.draw = draw});
    if (!gnaw_update_base(shrinker)) i++;
  }
}
