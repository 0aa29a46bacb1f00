/* Presents numbers and characters as integers, so that one pass serves all of them. */
#ifndef GNAW_SHRINKER_SCALARS_H
#define GNAW_SHRINKER_SCALARS_H

#include "shrinker/state.h"

/* Builds `scalars` if the base has changed, and returns its count; 0 if shrinking is cut short. Of
 * a long string, only the characters that are not the simplest are listed. */
size_t gnaw_count_scalars(struct gnaw_shrinker *shrinker);

/* The index of the first scalar at or after `offset` in the choice bytes. */
size_t gnaw_find_scalar(struct gnaw_shrinker *shrinker, size_t offset);
void gnaw_replace_scalar(struct gnaw_shrinker *shrinker, const struct gnaw_scalar *scalar,
                         uint64_t value);

/* The significand bits of a floating-point draw. */
static inline int gnaw_get_precision(const struct gnaw_draw *draw) {
  return draw->flags & GNAW_FLOAT32 ? 24 : 53;
}

static inline const struct gnaw_draw *gnaw_get_scalar_draw(const struct gnaw_shrinker *shrinker,
                                                           const struct gnaw_scalar *scalar) {
  return &shrinker->base.draws[scalar->draw];
}

static inline bool gnaw_is_in_scalar_bounds(const struct gnaw_scalar *scalar, uint64_t value) {
  return value - scalar->min <= scalar->max - scalar->min;
}

/* Returns the value of `scalar`, moved by `amount` toward the simplest. */
static inline uint64_t gnaw_move_toward_simplest(const struct gnaw_scalar *scalar,
                                                 uint64_t amount) {
  return scalar->is_below ? scalar->value + amount : scalar->value - amount;
}

/* Returns the value of `scalar` plus or minus `amount`, modulo the size of its range. */
static inline uint64_t gnaw_add_wrapping(const struct gnaw_scalar *scalar, uint64_t amount,
                                         bool is_negative) {
  uint64_t size = scalar->max - scalar->min + 1, position = scalar->value - scalar->min;
  if (size != 0) amount %= size;
  if (is_negative) amount = size - amount;
  return scalar->min + (amount >= size - position ? amount - (size - position) : position + amount);
}

/* Negative if value `a` of `scalar` is simpler than value `b`. */
int gnaw_compare_scalar_values(const struct gnaw_shrinker *shrinker,
                               const struct gnaw_scalar *scalar, uint64_t a, uint64_t b);

/* Replaces `*value` with the next in the order of simplicity. Returns false after the last. */
bool gnaw_advance_scalar_value(const struct gnaw_shrinker *shrinker,
                               const struct gnaw_scalar *scalar, uint64_t *value);

/* Equal for the scalars of a site that are equal or in a progression. A pass tries only a sample of
 * those, so that a long uniform case takes O(log n) executions. */
uint64_t gnaw_make_sample_key(const struct gnaw_shrinker *shrinker,
                              const struct gnaw_scalar *scalar);

constexpr uint64_t GNAW_SMALL_SAMPLE = 4;
constexpr uint64_t GNAW_LARGE_SAMPLE = 32;

/* Of the scalars with one sample key, selects the first `sample_size`, then those at powers of two,
 * and the last of the case. `visit_counts` starts empty for each run of a pass. */
bool gnaw_is_sampled(const struct gnaw_shrinker *shrinker, struct gnaw_hash_map *visit_counts,
                     const struct gnaw_scalar *scalar, uint64_t sample_size);

/* Resets the visit count of `scalar`, after a candidate for it was accepted. */
void gnaw_restart_sample(const struct gnaw_shrinker *shrinker, struct gnaw_hash_map *visit_counts,
                         const struct gnaw_scalar *scalar);

#endif
