#include "trace/successor.h"

#include "base/utf8.h"

#include <math.h>
#include <stdckdint.h>
#include <string.h>

constexpr int MAX_FRACTION_BITS = 1074;

static bool advance_integer(const struct gnaw_draw *draw, uint64_t *value) {
  int64_t current = (int64_t)*value, min = (int64_t)draw->min, max = (int64_t)draw->max;
  if (current > 0 && -current >= min)
    *value = (uint64_t)-current;
  else if (current <= 0 && current > -INT64_MAX && 1 - current <= max)
    *value = (uint64_t)(1 - current);
  else if (current > 0 && current < max)
    *value = (uint64_t)(current + 1);
  else if (current <= 0 && current > min)
    *value = (uint64_t)(current - 1);
  else
    return false;
  return true;
}

static bool set_magnitude(const struct gnaw_draw *draw, double magnitude, uint64_t *value) {
  uint64_t positive = gnaw_double_to_bits(magnitude), negative = gnaw_double_to_bits(-magnitude);
  if (!gnaw_is_in_bounds(draw, positive) && !gnaw_is_in_bounds(draw, negative)) return false;
  *value = gnaw_is_in_bounds(draw, positive) ? positive : negative;
  return true;
}

/* The magnitudes with a given number of fraction bits are the odd multiples of one step. */
static bool advance_fraction(const struct gnaw_draw *draw, double current, int fraction_bits,
                             uint64_t *value) {
  double min = gnaw_bits_to_double(draw->min), max = gnaw_bits_to_double(draw->max);
  double lowest = min > 0 ? min : max < 0 ? -max : 0;
  if (fraction_bits > 0 &&
      set_magnitude(draw, current + 2 * gnaw_get_power_of_two(-fraction_bits), value) &&
      current / gnaw_get_power_of_two(-fraction_bits) + 2 < 0x1p53)
    return true;
  while (++fraction_bits <= MAX_FRACTION_BITS) {
    double step = gnaw_get_power_of_two(-fraction_bits), steps = lowest / step;
    if (steps >= 0x1p53) break;
    uint64_t odd = ((uint64_t)steps + ((double)(uint64_t)steps < steps)) | 1;
    if (set_magnitude(draw, (double)odd * step, value)) return true;
  }
  return false;
}

static bool advance_double(const struct gnaw_draw *draw, uint64_t *value) {
  double current = __builtin_fabs(gnaw_bits_to_double(*value));
  if (!signbit(gnaw_bits_to_double(*value)) &&
      gnaw_is_in_bounds(draw, gnaw_double_to_bits(-current))) {
    *value = gnaw_double_to_bits(-current);
    return true;
  }
  if (isnan(current)) return false;
  if (!isinf(current)) {
    int fraction_bits = gnaw_count_fraction_bits(*value);
    bool is_float32 = draw->flags & GNAW_FLOAT32;
    double next_integer =
        current < (is_float32 ? 0x1p24 : 0x1p53)
            ? current + 1
            : gnaw_bits_to_double(gnaw_double_to_bits(current) + (is_float32 ? 1U << 29 : 1));
    if (fraction_bits == 0 && !isinf(next_integer) && set_magnitude(draw, next_integer, value))
      return true;
    if (advance_fraction(draw, current, fraction_bits, value) ||
        set_magnitude(draw, HUGE_VAL, value))
      return true;
  }
  return set_magnitude(draw, NAN, value);
}

bool gnaw_advance_number(const struct gnaw_draw *draw, uint64_t *value) {
  if (draw->kind == GNAW_DOUBLE) return advance_double(draw, value);
  if (draw->kind == GNAW_INT) return advance_integer(draw, value);
  if (*value == draw->max) return false;
  ++*value;
  return true;
}

static bool advance_character(enum gnaw_kind kind, const char *alphabet, uint32_t *character) {
  uint32_t count = gnaw_count_characters(kind, alphabet);
  for (uint32_t rank = gnaw_get_character_rank(kind, alphabet, *character) + 1; rank < count;
       rank++) {
    uint32_t next = gnaw_get_character_by_rank(kind, alphabet, rank);
    /* An alphabet may list a character twice. */
    if (gnaw_get_character_rank(kind, alphabet, next) != rank) continue;
    *character = next;
    return true;
  }
  return false;
}

bool gnaw_advance_scalar(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                         uint64_t *value) {
  if (!gnaw_is_string(draw)) return gnaw_advance_number(draw, value);
  uint32_t character = (uint32_t)*value;
  if (!advance_character(draw->kind, gnaw_get_draw_text(trace, draw), &character)) return false;
  *value = character;
  return true;
}

void gnaw_append_simplest_characters(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                                     size_t count, struct gnaw_byte_buffer *content) {
  uint32_t simplest = gnaw_get_character_by_rank(draw->kind, gnaw_get_draw_text(trace, draw), 0);
  memset(gnaw_extend_buffer(content, count), (int)simplest, count);
}

bool gnaw_advance_string(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                         struct gnaw_byte_buffer *content) {
  struct gnaw_slice old_content = gnaw_get_buffer_slice(content);
  const uint8_t *data = old_content.data;
  size_t end = old_content.size, wrapped_count = 0;
  for (; end > 0; wrapped_count++) {
    size_t start = end - 1;
    while (draw->kind == GNAW_TEXT && start > 0 && (data[start] & 0xc0) == 0x80) start--;
    uint32_t character = data[start];
    if (draw->kind == GNAW_TEXT) gnaw_read_utf8(data + start, end - start, &character);
    end = start;
    if (!advance_character(draw->kind, gnaw_get_draw_text(trace, draw), &character)) continue;
    uint8_t bytes[GNAW_UTF8_MAX] = {(uint8_t)character};
    gnaw_truncate_buffer(content, start);
    gnaw_append_bytes(content, bytes,
                      draw->kind == GNAW_TEXT ? gnaw_write_utf8(bytes, character) : 1);
    gnaw_append_simplest_characters(trace, draw, wrapped_count, content);
    return true;
  }
  if (wrapped_count >= draw->max) return false;
  gnaw_truncate_buffer(content, 0);
  gnaw_append_simplest_characters(trace, draw, wrapped_count + 1, content);
  return true;
}

static uint64_t count_strings(const struct gnaw_draw *draw, const char *alphabet) {
  uint64_t characters = alphabet ? 1 : gnaw_count_characters(draw->kind, nullptr);
  for (uint32_t character = alphabet ? (uint8_t)*alphabet : 0;
       alphabet && advance_character(draw->kind, alphabet, &character);)
    characters++;
  if (characters == 1) return GNAW_MIN(draw->max - draw->min, UINT64_MAX - 1) + 1;
  uint64_t total = 0, count_at_length = 1;
  for (uint64_t length = 0;; length++) {
    if (length >= draw->min && ckd_add(&total, total, count_at_length)) return UINT64_MAX;
    if (length == draw->max) return total;
    if (ckd_mul(&count_at_length, count_at_length, characters)) return UINT64_MAX;
  }
}

uint64_t gnaw_count_values(const struct gnaw_draw *draw, const char *alphabet) {
  if (gnaw_is_string(draw)) return count_strings(draw, alphabet);
  if (draw->kind != GNAW_DOUBLE) return GNAW_MIN(draw->max - draw->min, UINT64_MAX - 1) + 1;
  uint64_t min = draw->min, max = draw->max;
  if (!(draw->flags & GNAW_FLOAT32))
    return gnaw_get_double_ordinal(max) - gnaw_get_double_ordinal(min) + 1;
  float bounds[2] = {(float)gnaw_bits_to_double(min), (float)gnaw_bits_to_double(max)};
  min = (uint64_t)gnaw_load32(&bounds[0]) << 32;
  max = (uint64_t)gnaw_load32(&bounds[1]) << 32;
  return (gnaw_get_double_ordinal(max) >> 32) - (gnaw_get_double_ordinal(min) >> 32) + 1;
}
