#include "solver/line_search.h"

#include "base/bits.h"

enum line_stage {
  FINDING_SLOPE,
  TRYING_LINEAR,
  TRYING_NARROW,
  TRYING_XOR,
  FOLLOWING_SECANTS,
  OVERSHOOTING_ROOT,
  FINDING_MODULUS,
  TRYING_MODULAR,
  LINE_ENDED
};
constexpr uint32_t MAX_MISSES = 6;
constexpr uint32_t MAX_SECANT_STEPS = 96;
constexpr uint32_t MODULUS_PROBES = 3;

static long double convert_to_real(const struct gnaw_draw *variable, uint64_t value) {
  if (variable->kind == GNAW_DOUBLE) return gnaw_bits_to_double(value);
  return variable->kind == GNAW_INT ? (long double)(int64_t)value : (long double)value;
}

static long double get_real_difference(const struct gnaw_comparison *observed) {
  if (observed->operands == GNAW_TWO_DOUBLES)
    return (long double)gnaw_bits_to_double(observed->a) - gnaw_bits_to_double(observed->b);
  if (observed->size == 1) return (long double)observed->a - (long double)observed->b;
  return (long double)gnaw_sign_extend(observed->a, observed->size) -
         (long double)gnaw_sign_extend(observed->b, observed->size);
}

static long double get_absolute_value(long double x) { return x < 0 ? -x : x; }

uint64_t gnaw_step_value(const struct gnaw_draw *variable, uint64_t value, long double step) {
  long double target = convert_to_real(variable, value) + step;
  if (!(target > convert_to_real(variable, variable->min))) return variable->min;
  if (!(target < convert_to_real(variable, variable->max))) return variable->max;
  if (variable->kind == GNAW_DOUBLE)
    return gnaw_normalize_bits(variable, gnaw_double_to_bits((double)target));
  uint64_t rounded_step = (uint64_t)GNAW_MIN(get_absolute_value(step) + 0.5L, 0x1p64L - 2048);
  return step < 0 ? value - rounded_step : value + rounded_step;
}

long double gnaw_get_unit_step(const struct gnaw_draw *variable, uint64_t value) {
  long double offset = convert_to_real(variable, value);
  long double above = convert_to_real(variable, variable->max) - offset;
  long double below = offset - convert_to_real(variable, variable->min), unit = 1;
  if (variable->kind == GNAW_DOUBLE)
    unit = GNAW_MAX(GNAW_MIN((above + below) / 1024, 1), get_absolute_value(offset) / 65536);
  return above >= below ? unit : -unit;
}

void gnaw_start_line_search(struct gnaw_line_search *line, const struct gnaw_cmp_log *log,
                            const struct gnaw_draw *variable, struct gnaw_line_point origin) {
  *line = (struct gnaw_line_search){.log = log,
                                    .variable = variable,
                                    .best = origin,
                                    .secant_point = origin,
                                    .last_value = origin.value,
                                    .step = gnaw_get_unit_step(variable, origin.value)};
}

bool gnaw_solve_linear(const struct gnaw_draw *variable, const struct gnaw_line_point *from,
                       uint64_t slope, uint64_t *value) {
  uint64_t mask = gnaw_get_width_mask(from->observed.size),
           difference = (from->observed.b - from->observed.a) & mask;
  if ((slope &= mask) == 0 || difference == 0 || variable->kind == GNAW_DOUBLE) return false;
  int trailing_zero_count = __builtin_ctzll(slope);
  if (__builtin_ctzll(difference) < trailing_zero_count) return false;
  /* Newton's iteration doubles the correct bits of an odd number's inverse each time. */
  uint64_t odd = slope >> trailing_zero_count, inverse = odd;
  for (int i = 0; i < 5; i++) inverse *= 2 - odd * inverse;
  mask >>= trailing_zero_count;
  uint64_t up = (difference >> trailing_zero_count) * inverse & mask, down = up | ~mask;
  bool is_up_nearer = up <= mask / 2;
  *value = from->value + (is_up_nearer ? up : down);
  if (!gnaw_is_in_bounds(variable, *value)) *value = from->value + (is_up_nearer ? down : up);
  return gnaw_is_in_bounds(variable, *value);
}

static bool solve_linear(const struct gnaw_line_search *line, uint64_t *value) {
  const struct gnaw_line_point *p = &line->best, *q = &line->secant_point;
  uint64_t value_step = q->value - p->value,
           difference_step = (q->observed.a - q->observed.b) - (p->observed.a - p->observed.b);
  return (value_step == 1 || value_step == UINT64_MAX) &&
         gnaw_solve_linear(line->variable, p, difference_step * value_step, value);
}

/* The operands may have been truncated to fewer bytes than the comparison has. */
static bool solve_truncated_linear(const struct gnaw_line_search *line, uint64_t *value) {
  struct gnaw_line_search narrow = *line;
  uint64_t bits = line->best.observed.a | line->best.observed.b | line->secant_point.observed.a |
                  line->secant_point.observed.b;
  narrow.best.observed.size = bits >> 32 ? 8 : bits >> 16 ? 4 : bits >> 8 ? 2 : 1;
  return narrow.best.observed.size < line->best.observed.size && solve_linear(&narrow, value) &&
         *value != line->last_value;
}

/* If the operands' bits flipped as the variable's did, up to a rotation, flips the remaining ones.
 */
static bool solve_xor(const struct gnaw_line_search *line, uint64_t *value) {
  const struct gnaw_line_point *p = &line->best, *q = &line->secant_point;
  uint64_t differing = p->observed.a ^ p->observed.b,
           flipped = differing ^ q->observed.a ^ q->observed.b;
  uint64_t flipped_input = p->value ^ q->value;
  if (flipped == 0 || line->variable->kind == GNAW_DOUBLE) return false;
  int shift = __builtin_ctzll(flipped) - (63 - __builtin_clzll(flipped_input));
  if (gnaw_count_ones(flipped) == gnaw_count_ones(flipped_input))
    shift = __builtin_ctzll(flipped) - __builtin_ctzll(flipped_input);
  else if (gnaw_count_ones(flipped) > 1)
    return false;
  *value = p->value ^ (shift < 0 ? differing << -shift : differing >> shift);
  uint64_t rotated = shift > 0 ? differing << (8 * p->observed.size - shift) : 0;
  rotated &= gnaw_get_width_mask(p->observed.size);
  if (gnaw_is_in_bounds(line->variable, *value ^ rotated)) *value ^= rotated;
  return gnaw_is_in_bounds(line->variable, *value);
}

static void set_secant_step(struct gnaw_line_search *line) {
  const struct gnaw_line_point *p = &line->best, *q = &line->secant_point;
  long double value_step =
      convert_to_real(line->variable, q->value) - convert_to_real(line->variable, p->value);
  line->step = -get_real_difference(&p->observed) * value_step /
               (get_real_difference(&q->observed) - get_real_difference(&p->observed));
}

int64_t gnaw_count_steps_to_multiple(int64_t difference, int64_t difference_step, int64_t modulus) {
  /* Extended Euclid: `factor` * `difference_step` stays congruent to `remainder` modulo `modulus`.
   */
  int64_t remainder = difference_step, factor = 1, next_remainder = modulus, next_factor = 0;
  while (next_remainder != 0) {
    int64_t quotient = remainder / next_remainder, old_remainder = remainder, old_factor = factor;
    remainder = next_remainder;
    factor = next_factor;
    next_remainder = old_remainder - quotient * remainder;
    next_factor = old_factor - quotient * factor;
  }
  if (remainder == 0) return 0;
  int64_t period = modulus / remainder < 0 ? -modulus / remainder : modulus / remainder;
  return period == 0 || difference % remainder != 0
             ? 0
             : -difference / remainder % period * factor % period;
}

static int64_t get_integer_difference(const struct gnaw_line_point *point) {
  return gnaw_sign_extend(point->observed.a - point->observed.b, point->observed.size);
}

/* A remainder differs from its linear extrapolation by a multiple of the modulus, which large steps
 * reveal. */
static bool probe_modulus(struct gnaw_line_search *line, uint64_t *value) {
  const struct gnaw_draw *variable = line->variable;
  if (line->difference_step == 0 || line->difference_step != (int32_t)line->difference_step ||
      line->value_step != (int32_t)line->value_step ||
      (line->best.observed.a | line->best.observed.b) > INT32_MAX ||
      gnaw_was_ever_equal(line->log, line->best.observed.site))
    return false;
  uint64_t remaining = GNAW_MAX(variable->max - line->best.value, line->best.value - variable->min);
  uint64_t max =
      GNAW_MIN(remaining / gnaw_get_cmp_distance((uint64_t)line->value_step, 0, 8), INT32_MAX);
  int64_t step_count =
      (int64_t)gnaw_reduce_to_range(gnaw_mix_bits(line->best.value + line->step_count), max);
  *value = line->best.value + (uint64_t)(step_count * line->value_step);
  if (!gnaw_is_in_bounds(variable, *value))
    *value = line->best.value - (uint64_t)(step_count * line->value_step);
  return max > 256 && gnaw_is_in_bounds(variable, *value);
}

static void update_modulus_gcd(struct gnaw_line_search *line, const struct gnaw_line_point *point) {
  int64_t step_count = (int64_t)(point->value - line->best.value) / line->value_step;
  uint64_t residual =
      gnaw_get_cmp_distance((uint64_t)get_integer_difference(&line->best) +
                                (uint64_t)step_count * (uint64_t)line->difference_step,
                            (uint64_t)get_integer_difference(point), 8);
  for (uint64_t remainder; residual != 0; residual = remainder) {
    remainder = line->modulus % residual;
    line->modulus = residual;
  }
  bool is_plausible = line->modulus > GNAW_MAX(point->observed.a, point->observed.b);
  line->stage = !is_plausible ? LINE_ENDED : line->stage + (++line->step_count == MODULUS_PROBES);
}

static bool solve_modular(const struct gnaw_line_search *line, uint64_t *value) {
  if (line->modulus > INT32_MAX) return false;
  int64_t modulus = (int64_t)line->modulus;
  int64_t step_count = gnaw_count_steps_to_multiple(get_integer_difference(&line->best),
                                                    line->difference_step, modulus);
  *value = line->best.value + (uint64_t)(step_count * line->value_step);
  /* Prefer the larger solution, since a remainder changes sign below zero. */
  uint64_t alternative =
      *value + (uint64_t)((step_count < 0 ? modulus : -modulus) * line->value_step);
  if (gnaw_is_in_bounds(line->variable, alternative) &&
      (step_count * line->value_step < 0 || !gnaw_is_in_bounds(line->variable, *value)))
    *value = alternative;
  return step_count != 0 && gnaw_is_in_bounds(line->variable, *value);
}

bool gnaw_get_line_search_value(struct gnaw_line_search *line, uint64_t *value) {
  if (line->stage == TRYING_LINEAR && !solve_linear(line, value)) line->stage++;
  if (line->stage == TRYING_NARROW && !solve_truncated_linear(line, value)) line->stage++;
  if (line->stage == TRYING_XOR && (!solve_xor(line, value) || *value == line->last_value))
    line->stage++;
  if (line->stage == FINDING_SLOPE || line->stage == FOLLOWING_SECANTS) {
    *value = gnaw_step_value(line->variable, line->best.value, line->step);
    if (line->step_granularity > 1)
      *value -= (uint64_t)((int64_t)(*value - line->best.value) % (int64_t)line->step_granularity);
    if (*value == line->last_value || *value == line->best.value || line->miss_count > MAX_MISSES ||
        line->step_count++ > MAX_SECANT_STEPS) {
      line->stage = line->has_improved ? OVERSHOOTING_ROOT : FINDING_MODULUS;
      line->step_count = 0;
      if (line->stage == OVERSHOOTING_ROOT) set_secant_step(line);
    }
  }
  /* Equality is unreachable, but an inequality needs only a value past the root. */
  if (line->stage == OVERSHOOTING_ROOT) {
    line->step = (line->step + (line->step < 0 ? -1 : 1)) * (line->step_count == 0 ? 2 : 256);
    *value = gnaw_step_value(line->variable, line->best.value, line->step);
    if (line->step_count++ == 2 || *value == line->best.value) {
      line->stage = FINDING_MODULUS;
      line->step_count = 0;
    }
  }
  if (line->stage == FINDING_MODULUS && !probe_modulus(line, value)) line->stage = LINE_ENDED;
  if (line->stage == TRYING_MODULAR && !solve_modular(line, value)) line->stage = LINE_ENDED;
  if (line->stage == LINE_ENDED) return false;
  line->last_value = *value;
  return true;
}

bool gnaw_observe_line_search(struct gnaw_line_search *line, uint64_t value,
                              const struct gnaw_comparison *observed) {
  if (line->stage == OVERSHOOTING_ROOT) return false;
  if (line->stage == FINDING_MODULUS) {
    if (observed)
      update_modulus_gcd(line, &(struct gnaw_line_point){value, *observed});
    else
      line->stage = LINE_ENDED;
    return false;
  }
  /* A repair may have undone the step. */
  if (value == line->best.value) observed = nullptr;
  bool is_unchanged =
      observed && get_real_difference(observed) == get_real_difference(&line->best.observed);
  bool is_better = observed && get_absolute_value(get_real_difference(observed)) <
                                   get_absolute_value(get_real_difference(&line->best.observed));
  if ((line->stage >= TRYING_LINEAR && line->stage <= TRYING_XOR) ||
      line->stage == TRYING_MODULAR) {
    line->stage++;
    if (!observed || !observed->is_equal) return false;
  } else if (line->stage == FINDING_SLOPE && (!observed || is_unchanged)) {
    /* First the opposite direction, and then steps that earlier equalities can divide. */
    static const int8_t retry_step_multipliers[MAX_MISSES + 1] = {-1, -2, 3, 2, 70, 120, 1};
    line->step *= observed ? 16 : retry_step_multipliers[line->miss_count++];
    return false;
  } else if (!observed || is_unchanged) {
    line->step *= observed                                                        ? 2
                  : line->miss_count > 0 && get_absolute_value(line->step) > 4096 ? 0x1p-10L
                                                                                  : 0.25L;
    line->miss_count++;
    return false;
  } else {
    if (line->stage == FINDING_SLOPE && line->miss_count > 1 && line->variable->kind != GNAW_DOUBLE)
      line->step_granularity = gnaw_get_cmp_distance(value, line->best.value, 8);
    if (line->stage == FINDING_SLOPE && line->variable->kind != GNAW_DOUBLE) {
      line->value_step = (int64_t)(value - line->best.value);
      line->difference_step = gnaw_sign_extend(observed->a - observed->b - line->best.observed.a +
                                                   line->best.observed.b,
                                               observed->size);
    }
    line->miss_count = is_better || line->stage == FINDING_SLOPE ? 0 : line->miss_count + 2;
    if (line->stage == FINDING_SLOPE) line->stage++;
  }
  struct gnaw_line_point point = {value, *observed};
  line->secant_point = is_better ? line->best : point;
  if (is_better) line->best = point;
  line->has_improved |= is_better;
  set_secant_step(line);
  if (observed->is_equal) line->stage = LINE_ENDED;
  return is_better;
}
