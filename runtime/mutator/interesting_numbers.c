#include "mutator/interesting_numbers.h"

#include "base/bits.h"
#include "trace/structure.h"

#include <float.h>
#include <math.h>

/* Whether a value of `a` is meaningful for `b`. */
static bool are_draws_compatible(const struct gnaw_draw *a, const struct gnaw_draw *b) {
  if (gnaw_is_string(a)) return gnaw_is_string(b);
  if (gnaw_is_integer(a)) return gnaw_is_integer(b);
  return a->kind == b->kind && (a->kind == GNAW_DOUBLE || a->site->name_hash == b->site->name_hash);
}

const struct gnaw_draw *gnaw_find_compatible_draw(struct gnaw_mutation_context *context,
                                                  const struct gnaw_trace **trace,
                                                  const struct gnaw_draw *draw) {
  struct gnaw_random *random = &context->random;
  if (context->donor && ((*trace)->draw_count == 0 || gnaw_one_in(random, 2)))
    *trace = context->donor;
  size_t count = (*trace)->draw_count;
  if (count == 0) return nullptr;
  uint64_t bits = gnaw_get_random_bits(random);
  bool needs_same_name = bits & 3;
  size_t offset = (size_t)gnaw_reduce_to_range(bits, bits & 12 ? count : GNAW_MIN(count, 8));
  if (context->near_draw > 0 && context->near_draw < count && bits & 16)
    offset = count - GNAW_MIN(count, context->near_draw + (bits >> 8 & 3) * (bits >> 10 & 3));
  const struct gnaw_draw *found = nullptr;
  for (size_t step = 0; step < GNAW_MIN(count, 12);
       step++, offset = offset + 1 < count ? offset + 1 : 0) {
    const struct gnaw_draw *other = &(*trace)->draws[count - 1 - offset];
    if (other == draw || !are_draws_compatible(draw, other)) continue;
    if (!needs_same_name || other->site->name_hash == draw->site->name_hash) return other;
    if (!found || (gnaw_is_tag_candidate(found) && !gnaw_is_tag_candidate(other))) found = other;
  }
  return found;
}

bool gnaw_sample_number(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                        const struct gnaw_draw *draw, uint64_t *value) {
  struct gnaw_sample sample = {0};
  if (!gnaw_sample_draw(trace, draw, &context->random, &sample)) return false;
  *value = gnaw_normalize_bits(draw, sample.number);
  return true;
}

static uint64_t apply_random_sign(uint64_t magnitude, uint64_t bits) {
  return bits & 1 ? -magnitude : magnitude;
}

/* A power of two or ten, a type's limit, or a neighbor of one, no larger than the bounds need. */
static uint64_t generate_boundary_integer(struct gnaw_random *random,
                                          const struct gnaw_draw *draw) {
  uint64_t bits = gnaw_get_random_bits(random), top = draw->max;
  bool is_signed = draw->kind == GNAW_INT && (int64_t)draw->min < 0;
  if (is_signed) top = (int64_t)top < 0 ? -draw->min : top | -draw->min;
  unsigned width = gnaw_get_bit_width(top | 1);
  unsigned power = (unsigned)gnaw_reduce_to_range(bits, width + 1);
  if (bits & 2) {
    static const uint8_t type_widths[] = {7, 8, 15, 16, 31, 32, 53, 63};
    size_t usable = 0;
    while (usable < GNAW_ARRAY_LENGTH(type_widths) && type_widths[usable] <= width) usable++;
    if (usable > 0) power = type_widths[gnaw_reduce_to_range(bits, usable)];
  }
  uint64_t boundary = power < 64 ? UINT64_C(1) << power : 0;
  if ((bits & 14) == 0)
    for (boundary = 1; power >= 3 && boundary <= top / 10; power -= 3) boundary *= 10;
  static const int8_t offsets[] = {0, 0, 0, -1, -1, -1, 1, 1};
  return apply_random_sign(boundary, bits & is_signed) + (uint64_t)offsets[bits >> 4 & 7];
}

uint64_t gnaw_generate_integer_constant(struct gnaw_mutation_context *context,
                                        const struct gnaw_draw *draw) {
  uint64_t bits = gnaw_get_random_bits(&context->random), value;
  if (bits & 1 || !gnaw_select_dictionary_number(context->dictionary, &context->random, &value))
    value = UINT64_C(1) << gnaw_reduce_to_range(
                bits, GNAW_MIN(gnaw_get_bit_width(draw->max - draw->min), bits & 2 ? 13 : 64));
  return bits & 12 ? value : value + apply_random_sign(1, bits >> 4);
}

/* Arguments of different steps often matter when they are related: one range starts where another
 * ends, two keys differ by a table size, or two sizes add up to a capacity. */
static bool derive_integer(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                           const struct gnaw_draw *draw, uint64_t *value) {
  const struct gnaw_draw *other = gnaw_find_compatible_draw(context, &trace, draw);
  if (!other) return false;
  uint64_t bits = gnaw_get_random_bits(&context->random);
  /* The next or previous draw is likely another argument of the same step. */
  const struct gnaw_draw *sibling = bits & 8 ? other + 1 : other - (other > trace->draws);
  if (other->site == draw->site && bits & 16) sibling = other + 1;
  if (sibling == trace->draws + trace->draw_count || !gnaw_is_integer(sibling)) sibling = other;
  switch (bits & 7) {
  case 0:
  case 1:
  case 2: *value = other->value + sibling->value - ((bits & 0xe0) == 0); break;
  case 3: *value = other->value - sibling->value; break;
  case 4: *value = gnaw_generate_integer_constant(context, draw) - other->value; break;
  default:
    *value = other->value + apply_random_sign(gnaw_generate_integer_constant(context, draw),
                                              bits >> 5 & bits >> 6);
    break;
  }
  return gnaw_is_in_bounds(draw, *value);
}

static uint64_t generate_interesting_integer(struct gnaw_mutation_context *context,
                                             const struct gnaw_trace *trace,
                                             const struct gnaw_draw *draw) {
  struct gnaw_random *random = &context->random;
  uint64_t bits = gnaw_get_random_bits(random), span = draw->max - draw->min, value;
  const struct gnaw_draw *compatible;
  switch (bits >> 60) {
  case 0: return bits & 6 ? draw->min : draw->min + 1 + (bits & 1);
  case 1: return bits & 6 ? draw->max : draw->max - 1 - (bits & 1);
  case 2: return gnaw_get_simplest(draw) + apply_random_sign(bits >> 1 & 1, bits);
  case 3:
  case 4:
    value = gnaw_get_random_magnitude(random, bits >> 60 == 3 ? GNAW_MIN(span, 64) : span);
    value = apply_random_sign(value, bits);
    return gnaw_get_simplest(draw) +
           (gnaw_is_in_bounds(draw, gnaw_get_simplest(draw) + value) ? value : -value);
  case 5:
  case 6: return generate_boundary_integer(random, draw);
  case 7:
    if (!gnaw_select_dictionary_number(context->dictionary, random, &value))
      return generate_boundary_integer(random, draw);
    return bits & 6 ? value : value + apply_random_sign(1, bits);
  case 8:
  case 9:
  case 10:
    if (!(compatible = gnaw_find_compatible_draw(context, &trace, draw))) break;
    return bits & 1 ? compatible->value : gnaw_perturb_number(context, draw, compatible->value);
  case 11:
  case 12:
    if (derive_integer(context, trace, draw, &value)) return value;
    break;
  default: break;
  }
  return draw->min + gnaw_get_random_below(random, span + 1);
}

/* The difference between the bits of adjacent values of a floating-point draw. */
static uint64_t get_ulp(const struct gnaw_draw *draw) {
  return draw->flags & GNAW_FLOAT32 ? 1 << 29 : 1;
}

static double generate_unit_double(struct gnaw_random *random) {
  return (double)(gnaw_get_random_bits(random) >> 11) * 0x1p-53;
}

static double generate_uniform_double(struct gnaw_random *random, const struct gnaw_draw *draw) {
  double low = GNAW_MAX(gnaw_bits_to_double(draw->min), -DBL_MAX),
         fraction = generate_unit_double(random);
  return low * (1 - fraction) + GNAW_MIN(gnaw_bits_to_double(draw->max), DBL_MAX) * fraction;
}

/* Rounding errors show one unit in the last place away from a boundary, an integer or a half. */
static double generate_adjacent_double(struct gnaw_random *random, const struct gnaw_draw *draw,
                                       const double *boundaries, size_t count) {
  uint64_t bits = gnaw_get_random_bits(random);
  double center =
      bits & 2 ? boundaries[gnaw_reduce_to_range(bits, count)]
               : (double)gnaw_get_random_magnitude(random, bits & 4 ? 8 : UINT64_C(1) << 54) / 2;
  if (draw->flags & GNAW_FLOAT32) center = (float)center;
  return gnaw_bits_to_double(gnaw_double_to_bits(center) + apply_random_sign(get_ulp(draw), bits));
}

static double generate_interesting_double(struct gnaw_mutation_context *context,
                                          const struct gnaw_trace *trace,
                                          const struct gnaw_draw *draw) {
  static const double extremes[] = {0,       0,       HUGE_VAL,     NAN,
                                    DBL_MAX, DBL_MIN, DBL_TRUE_MIN, DBL_MIN - DBL_TRUE_MIN};
  static const double boundaries[] = {
      1,      0.5,    0.1,        1.0 / 3, 1.5,    2.5,     1e-7,    1e15,         1e21,
      1e23,   0x1p24, 0x1p31,     0x1p32,  0x1p53, 0x1p63,  0x1p64,  DBL_EPSILON,  1 + DBL_EPSILON,
      0x1p52, 1e308,  0x1p53 - 1, 1e-308,  0.3,    FLT_MAX, FLT_MIN, FLT_TRUE_MIN, FLT_EPSILON};
  struct gnaw_random *random = &context->random;
  uint64_t bits = gnaw_get_random_bits(random), number;
  double sign = bits & 1 && draw->min >> 63 ? -1 : 1;
  const struct gnaw_draw *compatible;
  switch (bits >> 60) {
  case 0: return gnaw_bits_to_double(bits & 1 ? draw->min : draw->max);
  case 1:
    return gnaw_bits_to_double(
        gnaw_perturb_number(context, draw, bits & 1 ? draw->min : draw->max));
  case 2:
  case 3: return sign * extremes[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(extremes))];
  case 4: return sign * boundaries[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(boundaries))];
  case 11:
    return sign * generate_adjacent_double(random, draw, boundaries, GNAW_ARRAY_LENGTH(boundaries));
  case 5:
    if (bits & 2 && gnaw_select_dictionary_number(context->dictionary, random, &number))
      return (int64_t)number == (int32_t)number ? (double)(int64_t)number
                                                : gnaw_bits_to_double(number);
    return sign * (double)gnaw_get_random_magnitude(random, 1 << 12);
  case 6: {
    static const double denominators[] = {2, 4, 10, 100};
    return sign * (double)gnaw_get_random_magnitude(random, 1 << 14) / denominators[bits >> 1 & 3];
  }
  case 7:
    return sign * generate_unit_double(random) * (double)gnaw_get_random_magnitude(random, 1 << 30);
  case 8: return sign * gnaw_bits_to_double(gnaw_get_random_bits(random) >> 1);
  case 9:
  case 10:
    if (!(compatible = gnaw_find_compatible_draw(context, &trace, draw))) break;
    if (bits & 2)
      return bits & 12 ? gnaw_bits_to_double(compatible->value)
                       : -gnaw_bits_to_double(compatible->value);
    return gnaw_bits_to_double(gnaw_perturb_number(context, draw, compatible->value));
  default: break;
  }
  /* Almost all uniform values of a huge range are huge. */
  if (bits & 6 && gnaw_bits_to_double(draw->max) - gnaw_bits_to_double(draw->min) > 1e30)
    return sign * generate_unit_double(random) * (bits & 8 ? 1 : 1e6);
  return generate_uniform_double(random, draw);
}

static uint64_t encode_double(const struct gnaw_draw *draw, double value) {
  return gnaw_double_to_bits(draw->flags & GNAW_FLOAT32 ? (double)(float)value : value);
}

uint64_t gnaw_generate_number(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                              const struct gnaw_draw *draw) {
  uint64_t value;
  if (draw->metadata && gnaw_sample_number(context, trace, draw, &value)) return value;
  if (draw->kind == GNAW_DOUBLE) {
    value = encode_double(draw, generate_interesting_double(context, trace, draw));
    if (gnaw_is_in_bounds(draw, value)) return value;
    return gnaw_normalize_bits(
        draw, encode_double(draw, generate_uniform_double(&context->random, draw)));
  }
  uint64_t span = draw->max - draw->min;
  if (span >= GNAW_MAX_BRANCH_COUNT && draw->kind > GNAW_DYNAMIC_LABEL) {
    value = generate_interesting_integer(context, trace, draw);
    if (value - draw->min <= span) return value;
  }
  return draw->min + gnaw_get_random_below(&context->random, span + 1);
}

static uint64_t perturb_double(struct gnaw_random *random, const struct gnaw_draw *draw,
                               uint64_t value) {
  uint64_t bits = gnaw_get_random_bits(random), ulp = get_ulp(draw);
  double number_value = gnaw_bits_to_double(value), sign = bits & 1 ? -1 : 1;
  switch (bits >> 61) {
  case 0:
  case 1: return value + apply_random_sign(ulp, bits);
  case 2: return encode_double(draw, number_value + sign);
  case 3: return encode_double(draw, bits & 1 ? number_value * 2 : number_value / 2);
  case 4:
    return encode_double(draw, number_value > -0x1p62 && number_value < 0x1p62
                                   ? (double)(int64_t)number_value
                                   : -number_value);
  case 5: return encode_double(draw, number_value + sign * generate_unit_double(random));
  default:
    return value + apply_random_sign(ulp * gnaw_get_random_magnitude(random, 1ULL << 52), bits);
  }
}

uint64_t gnaw_perturb_number(struct gnaw_mutation_context *context, const struct gnaw_draw *draw,
                             uint64_t value) {
  struct gnaw_random *random = &context->random;
  if (draw->kind == GNAW_DOUBLE) {
    for (int attempt = 0; attempt < 4; attempt++) {
      uint64_t near_value = perturb_double(random, draw, value);
      if (near_value != value && gnaw_is_in_bounds(draw, near_value)) return near_value;
    }
    return gnaw_normalize_bits(draw, value);
  }
  uint64_t bits = gnaw_get_random_bits(random), span = draw->max - draw->min, step = 1;
  if (bits & 6)
    step = gnaw_get_random_magnitude(random, bits & 4 ? span / 2 : GNAW_MIN(span / 2, 32));
  if ((bits & 30) == 4) step = gnaw_get_bit_floor(step);
  step = apply_random_sign(step, bits);
  if (value + step - draw->min <= span) return value + step;
  return value - step - draw->min <= span ? value - step : gnaw_normalize_bits(draw, value);
}

size_t gnaw_generate_length(struct gnaw_mutation_context *context, uint64_t min, uint64_t max,
                            size_t max_distance) {
  struct gnaw_random *random = &context->random;
  uint64_t bits = gnaw_get_random_bits(random), remaining = GNAW_MIN(max - min, max_distance);
  uint64_t extra = gnaw_reduce_to_range(bits, remaining + 1);
  if (remaining == 0 || (bits & 3) != 0) return (size_t)(min + extra);
  switch (bits >> 2 & 7) {
  case 0: extra = 0; break;
  case 1:
  case 2: extra = remaining; break;
  case 3: {
    uint64_t power = gnaw_get_bit_floor((min + extra) | 1);
    uint64_t near_value = power + gnaw_get_random_below(random, 3) - 1;
    if (near_value - min <= remaining) extra = near_value - min;
    break;
  }
  default: extra = gnaw_get_random_magnitude(random, GNAW_MIN(remaining, 15)); break;
  }
  return (size_t)(min + extra);
}
