#include "shrinker/passes/non_monotonic.h"

#include "base/bits.h"
#include "shrinker/evaluation.h"
#include "shrinker/joint_step.h"
#include "shrinker/scalars.h"
#include "shrinker/site_info.h"

constexpr unsigned MIN_SCAN = 6; /* this many of the simplest values are always tried */
constexpr unsigned SHALLOW_SCAN = 16;
constexpr unsigned ELEMENT_SCAN = 128; /* for a scalar in a sequence */
constexpr unsigned CHARACTER_SCAN = 256;
constexpr unsigned MAX_CHARACTER_STRIDE = 32; /* Unicode blocks arrange letters in rows */
constexpr unsigned MAX_COPIED_VALUES = 8;
constexpr unsigned DEEP_SCAN = 1024;
constexpr unsigned SECONDS_PER_DAY = 86400; /* a multiple of it is scanned in days */
constexpr unsigned SCAN_BUDGET =
    6000; /* executions; then scans are shallow, and at twice this they stop */

/* Tries the `count` simplest values, in steps of `unit`. Returns whether one was accepted or no
 * simpler value remains. */
static bool scan_simplest(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint,
                          uint64_t count, uint64_t unit) {
  const struct gnaw_scalar *first = joint->scalars[0];
  uint64_t value = first->simplest;
  for (; count > 0 && value != first->value; count--) {
    for (size_t i = 0; i < joint->count; i++)
      gnaw_replace_scalar(shrinker, joint->scalars[i],
                          joint->scalars[i]->value + value - first->value);
    if (gnaw_try_candidate(shrinker)) return true;
    if (unit > 1)
      value += first->is_below ? -unit : unit;
    else if (!gnaw_advance_scalar_value(shrinker, first, &value))
      return true;
  }
  return value == first->value && unit == 1;
}

static bool try_stride(struct gnaw_shrinker *shrinker, struct gnaw_joint_step joint,
                       uint64_t stride) {
  if (stride == 0 || stride > joint.max_amount) return false;
  gnaw_apply_joint_step(shrinker, &joint, stride);
  if (!gnaw_try_candidate(shrinker)) return false;
  gnaw_set_site_flag(shrinker, GNAW_SITE_IS_PERIODIC,
                     gnaw_get_scalar_draw(shrinker, joint.scalars[0]));
  joint.stride = stride;
  joint.max_amount /= stride;
  gnaw_minimize_joint_step(shrinker, &joint);
  return true;
}

static bool try_amount(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint,
                       uint64_t amount) {
  if (amount == 0 || amount > joint->max_amount) return false;
  gnaw_apply_joint_step(shrinker, joint, amount);
  return gnaw_try_candidate(shrinker);
}

/* Keeps only the last digits or bytes, or only the first. */
static bool try_digits(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  uint64_t size = joint->scalars[0]->distance;
  for (uint64_t power = 10; power <= size && power <= UINT64_MAX / 10; power *= 10)
    if (try_amount(shrinker, joint, size - size % power)) return true;
  for (unsigned bits = 8; bits < 64; bits += 8)
    if (try_amount(shrinker, joint, size >> bits << bits)) return true;
  return try_amount(shrinker, joint, size - size / 2) ||
         try_amount(shrinker, joint, size - size / 10);
}

/* Clears a bit, or moves one down. */
static bool try_bits(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  uint64_t size = joint->scalars[0]->distance;
  for (uint64_t bit = UINT64_C(1) << 63; bit > 0; bit >>= 1)
    if ((size & bit) && try_amount(shrinker, joint, bit)) return true;
  for (uint64_t bit = UINT64_C(1) << 63; bit > 1; bit >>= 1) {
    uint64_t clear_bits = ~size & (bit - 1);
    if (!(size & bit) || clear_bits == 0) continue;
    uint64_t lowest = clear_bits & -clear_bits, highest = gnaw_get_bit_floor(clear_bits);
    if (try_amount(shrinker, joint, bit - lowest) || try_amount(shrinker, joint, bit - highest))
      return true;
  }
  return false;
}

/* Clears the high bits of a character's code, or any one of them. */
static bool try_code_bits(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  const struct gnaw_scalar *scalar = joint->scalars[0];
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  const char *alphabet = gnaw_get_draw_text(&shrinker->base, draw);
  uint32_t code = gnaw_get_character_by_rank(draw->kind, alphabet, (uint32_t)scalar->value);
  for (uint32_t bit = 1U << 20; bit > 0; bit >>= 1) {
    uint32_t candidates[] = {bit >= 0x80 ? code & (bit - 1) : code, code & ~bit};
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(candidates); i++) {
      uint64_t rank =
          candidates[i] ? gnaw_get_character_rank(draw->kind, alphabet, candidates[i]) : 0;
      if (rank < scalar->value && try_amount(shrinker, joint, scalar->value - rank)) return true;
    }
  }
  return false;
}

/* Tries the simpler values of the preceding scalars. */
static bool try_other_values(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  const struct gnaw_scalar *scalar = joint->scalars[0];
  for (const struct gnaw_scalar *other = scalar;
       other > shrinker->scalars.items && scalar - other < MAX_COPIED_VALUES;) {
    other--;
    if (other->value_class == scalar->value_class && other->is_below == scalar->is_below &&
        other->distance < scalar->distance &&
        try_amount(shrinker, joint, scalar->distance - other->distance))
      return true;
  }
  return false;
}

static bool try_strides(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint,
                        uint64_t max_count) {
  static const uint32_t periods[] = {60, 360, 3600, SECONDS_PER_DAY, 604800, 720720};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(periods); i++)
    if (try_stride(shrinker, *joint, periods[i])) return true;
  for (uint64_t power = 10; power <= UINT64_MAX / 10; power *= 10)
    if (try_stride(shrinker, *joint, power)) return true;
  for (uint64_t stride = 3; stride <= GNAW_MIN(max_count, joint->max_amount); stride++)
    if (try_stride(shrinker, *joint, stride)) return true;
  return false;
}

/* Whether slightly and much larger values fail too, as they do past a threshold. */
static bool is_threshold(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  uint64_t capacity = UINT64_MAX, distance = joint->scalars[0]->distance;
  for (size_t i = 0; i < joint->count; i++) {
    const struct gnaw_scalar *scalar = joint->scalars[i];
    capacity = GNAW_MIN(capacity, scalar->is_below ? scalar->value - scalar->min
                                                   : scalar->max - scalar->value);
  }
  if (capacity == 0) return false;
  /* Fractions that no round period divides. A larger distance gets more probes. */
  uint64_t max_increase = GNAW_MIN(capacity, distance);
  uint64_t amounts[] = {1,
                        max_increase - max_increase / 8 - max_increase / 23,
                        max_increase / 3 + 1,
                        GNAW_MIN(capacity, 2),
                        max_increase / 7 + 1,
                        max_increase / 61 + 1};
  size_t count = distance <= SHALLOW_SCAN ? 1
                 : distance <= DEEP_SCAN  ? 4
                                          : GNAW_ARRAY_LENGTH(amounts);
  for (size_t i = 0; i < count; i++) {
    gnaw_apply_joint_step(shrinker, joint, -amounts[i]);
    gnaw_try_candidate(shrinker);
    if (shrinker->last_result != GNAW_ORACLE_SAME_BUG) return false;
  }
  return true;
}

static bool is_at_bound(const struct gnaw_scalar *scalar) {
  return scalar->distance > SHALLOW_SCAN &&
         scalar->value == (scalar->is_below ? scalar->min : scalar->max);
}

/* Whether `scalar` is at its bound, or has been redistributed to a next scalar that is. */
static bool is_saturated(const struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar) {
  if (is_at_bound(scalar) && scalar->distance > ELEMENT_SCAN) return true;
  return gnaw_has_site_flag(shrinker, GNAW_SITE_IS_COUPLED,
                            gnaw_get_scalar_draw(shrinker, scalar)) &&
         (is_at_bound(scalar) || (scalar + 1 < shrinker->scalars.items + shrinker->scalars.count &&
                                  is_at_bound(scalar + 1)));
}

static uint64_t choose_scan_depth(struct gnaw_shrinker *shrinker,
                                  const struct gnaw_joint_step *joint) {
  const struct gnaw_scalar *scalar = joint->scalars[0];
  const struct gnaw_draw *draw = gnaw_get_scalar_draw(shrinker, scalar);
  if (shrinker->scan_executions > SCAN_BUDGET || is_saturated(shrinker, scalar))
    return SHALLOW_SCAN;
  if (gnaw_is_string(draw))
    return shrinker->rejected_character_scans < CHARACTER_SCAN ? CHARACTER_SCAN : SHALLOW_SCAN;
  uint64_t key = gnaw_make_site_key(GNAW_SITE_IS_SCANNED, draw->site,
                                    scalar->value + gnaw_mix_bits(joint->count));
  if (gnaw_get_map_value(&shrinker->site_info, key)) return SHALLOW_SCAN;
  gnaw_set_map_value(&shrinker->site_info, key, 1);
  if (gnaw_has_site_flag(shrinker, GNAW_SITE_IS_PERIODIC, draw)) return ELEMENT_SCAN;
  if (joint->count > 1 && gnaw_get_scalar_draw(shrinker, joint->scalars[1])->site == draw->site)
    return ELEMENT_SCAN;
  const struct gnaw_sequence *sequence;
  for (size_t i = 0; joint->count == 1 && (sequence = gnaw_get_sequence(shrinker, i)); i++)
    if (sequence->first <= scalar->draw && scalar->draw < sequence->end) return ELEMENT_SCAN;
  return DEEP_SCAN;
}

static void scan_below(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  if (shrinker->scan_executions > 2 * SCAN_BUDGET) return;
  uint64_t executions = shrinker->execution_count, depth = choose_scan_depth(shrinker, joint);
  bool is_short = joint->max_amount <= depth;
  uint64_t unit = joint->scalars[0]->distance % SECONDS_PER_DAY == 0 ? SECONDS_PER_DAY : 1;
  bool is_character = gnaw_is_string(gnaw_get_scalar_draw(shrinker, joint->scalars[0]));
  if (!scan_simplest(shrinker, joint, is_short ? 2 * depth + 1 : SHALLOW_SCAN, 1) &&
      !try_other_values(shrinker, joint) &&
      !(is_character ? try_code_bits(shrinker, joint) : try_digits(shrinker, joint)) &&
      !scan_simplest(shrinker, joint, unit > 1 || is_character ? depth : depth / 2, unit) &&
      (is_character ? joint->max_amount > CHARACTER_SCAN : !try_bits(shrinker, joint)))
    try_strides(shrinker, joint, is_character ? MAX_CHARACTER_STRIDE : depth);
  uint64_t scan_executions = shrinker->execution_count - executions;
  shrinker->scan_executions += scan_executions;
  shrinker->is_non_monotonic |= depth > SHALLOW_SCAN && joint->max_amount > MIN_SCAN;
  shrinker->has_non_monotonic_step |= shrinker->has_improvement;
  if (is_character)
    shrinker->rejected_character_scans =
        shrinker->has_improvement ? 0 : shrinker->rejected_character_scans + scan_executions;
}

/* Returns whether the scalars fail past a threshold, so that no search was needed. */
static bool search_joint_step(struct gnaw_shrinker *shrinker, const struct gnaw_joint_step *joint) {
  if (joint->max_amount <= MIN_SCAN / 2) {
    if (joint->count == 1) scan_simplest(shrinker, joint, MIN_SCAN, 1);
    return false;
  }
  uint64_t top_bit = gnaw_get_bit_floor(joint->max_amount);
  if (joint->max_amount > SHALLOW_SCAN &&
      try_amount(shrinker, joint, joint->max_amount - top_bit + 1))
    return false;
  if (is_threshold(shrinker, joint)) return true;
  if (!shrinker->has_improvement) scan_below(shrinker, joint);
  return false;
}

void gnaw_search_non_monotonic(struct gnaw_shrinker *shrinker) {
  struct gnaw_joint_step joint, coupled = {}; /* scalars that only constrain each other */
  struct gnaw_hash_map visit_counts = {};
  for (size_t i = 0; i < gnaw_count_scalars(shrinker); i++) {
    const struct gnaw_scalar *scalar = &shrinker->scalars.items[i];
    if (scalar->distance < 2 || scalar->is_branch_choice || scalar->is_regular ||
        !gnaw_is_sampled(shrinker, &visit_counts, scalar, GNAW_SMALL_SAMPLE))
      continue;
    if ((gnaw_init_joint_step(shrinker, &joint, i, GNAW_GROUP_NEARBY) ||
         gnaw_init_joint_step(shrinker, &joint, i, GNAW_GROUP_EQUAL_IN_CLASS)) &&
        search_joint_step(shrinker, &joint))
      coupled = joint;
    bool is_coupled = false;
    for (size_t k = 0; k < coupled.count; k++) is_coupled |= coupled.scalars[k] == scalar;
    gnaw_init_joint_step(shrinker, &joint, i, GNAW_GROUP_NONE);
    if (!shrinker->has_improvement && !try_stride(shrinker, joint, 2) && !is_coupled)
      search_joint_step(shrinker, &joint);
    /* Tries the same difference on the other side of each coupled scalar. */
    for (size_t k = 0; is_coupled && k < GNAW_MIN(coupled.count, 4); k++)
      try_amount(shrinker, &joint, 2 * (scalar->distance - coupled.scalars[k]->distance));
    if (gnaw_update_base(shrinker)) coupled.count = 0;
  }
  gnaw_free_hash_map(&visit_counts);
}
