/* The distribution of each draw in the cases of one job. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_DRAW_PROFILE_H
#define GNAW_CAMPAIGN_EXPLAIN_DRAW_PROFILE_H

#include "trace/trace.h"
#include "trace/values.h"

constexpr size_t GNAW_MAX_PROFILED_DRAWS = 256;
constexpr size_t GNAW_RESERVOIR_SIZE = 1024;
constexpr size_t GNAW_MAX_PROFILED_LABELS = 256;

/* The values of a number, the lengths of a string, or the element counts of a repeat. */
struct gnaw_draw_profile {
  uint64_t key; /* a hash of the site and the kind */
  char name[128], location[256];
  enum gnaw_kind kind; /* GNAW_CONTINUE for a repeat */
  bool is_float32;
  const struct gnaw_formatter *formatter;
  uint32_t option_count; /* of a GNAW_LABEL */
  uint64_t count;
  uint64_t min, max; /* ordinals */
  union {
    uint64_t reservoir[GNAW_RESERVOIR_SIZE]; /* a uniform sample of the ordinals */
    struct gnaw_label_count {
      uint64_t value, count;
      char text[48];
    } labels[GNAW_MAX_PROFILED_LABELS]; /* in no order; a count of 0 marks an unused one */
  };
};

/* It holds no pointer to the heap, and is empty when zeroed. */
struct gnaw_draw_profiles {
  size_t count;
  bool has_overflowed;
  struct gnaw_random random;
  struct gnaw_draw_profile items[GNAW_MAX_PROFILED_DRAWS];
};

/* A process passes the same `profiles` in every call, and traces of one decoder. */
void gnaw_profile_draws(struct gnaw_draw_profiles *profiles, const struct gnaw_trace *trace);

static inline bool gnaw_is_label_kind(enum gnaw_kind kind) {
  return kind == GNAW_BOOL || kind == GNAW_LABEL || kind == GNAW_DYNAMIC_LABEL;
}

/* An ordinal is an unsigned integer that sorts as the value does. */
static inline uint64_t gnaw_encode_ordinal(enum gnaw_kind kind, uint64_t value) {
  if (kind == GNAW_DOUBLE) return gnaw_get_double_ordinal(value);
  return kind == GNAW_INT ? value ^ UINT64_C(1) << 63 : value;
}

static inline uint64_t gnaw_decode_ordinal(enum gnaw_kind kind, uint64_t ordinal) {
  if (kind == GNAW_DOUBLE && !(ordinal >> 63)) return ~ordinal;
  return kind == GNAW_INT || kind == GNAW_DOUBLE ? ordinal ^ UINT64_C(1) << 63 : ordinal;
}

static inline double gnaw_convert_to_double(enum gnaw_kind kind, uint64_t value) {
  if (kind == GNAW_DOUBLE) return gnaw_bits_to_double(value);
  return kind == GNAW_INT ? (double)(int64_t)value : (double)value;
}

/* Returns the number that a profile records for `draw`, which for text is in code points. */
uint64_t gnaw_measure_draw(const struct gnaw_trace *trace, const struct gnaw_draw *draw);

/* `formatter` may be nullptr. */
void gnaw_print_measure(struct gnaw_byte_buffer *out, enum gnaw_kind kind,
                        const struct gnaw_formatter *formatter, bool is_float32, uint64_t value);

#endif
