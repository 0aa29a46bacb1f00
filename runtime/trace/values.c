#include "trace/values.h"

#include "base/bits.h"
#include "base/utf8.h"

#include <string.h>

constexpr uint64_t SIGN_BIT = UINT64_C(1) << 63;
constexpr uint64_t INFINITY_BITS = 0x7ff0000000000000;
constexpr uint64_t NAN_BITS = 0x7ff8000000000000;
constexpr uint64_t MANTISSA_MASK = (UINT64_C(1) << 52) - 1;

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static bool is_nan(uint64_t bits) { return (bits & ~SIGN_BIT) > INFINITY_BITS; }

static bool is_double_in_bounds(const struct gnaw_draw *draw, uint64_t bits) {
  return gnaw_get_double_ordinal(bits) >= gnaw_get_double_ordinal(draw->min) &&
         gnaw_get_double_ordinal(bits) <= gnaw_get_double_ordinal(draw->max);
}

static uint64_t round_to_precision(const struct gnaw_draw *draw, uint64_t bits) {
  return draw->flags & GNAW_FLOAT32 ? gnaw_double_to_bits((double)(float)gnaw_bits_to_double(bits))
                                    : bits;
}

bool gnaw_is_in_bounds(const struct gnaw_draw *draw, uint64_t value) {
  if (draw->kind != GNAW_DOUBLE) return value - draw->min <= draw->max - draw->min;
  if (is_nan(value)) return (draw->flags & GNAW_WITH_NAN) && (value & ~SIGN_BIT) == NAN_BITS;
  return is_double_in_bounds(draw, value) && round_to_precision(draw, value) == value;
}

/* The simplest double between two positive ones. */
static uint64_t get_simplest_magnitude(uint64_t low, uint64_t high) {
  double lowest = gnaw_bits_to_double(low);
  if (lowest >= 0x1p52 || low == high) return low;
  double integer = (double)(int64_t)lowest;
  if (integer < lowest) integer += 1;
  if (integer <= gnaw_bits_to_double(high)) return gnaw_double_to_bits(integer);
  if (low >> 52 != high >> 52) return high & ~MANTISSA_MASK;
  uint64_t below_split = gnaw_get_bit_floor(low ^ high) - 1;
  return low & below_split ? high & ~below_split : low;
}

uint64_t gnaw_get_simplest(const struct gnaw_draw *draw) {
  uint64_t min = draw->min, max = draw->max;
  if (draw->kind == GNAW_INT) return (int64_t)min > 0 ? min : (int64_t)max < 0 ? max : 0;
  if (draw->kind != GNAW_DOUBLE) return min;
  if (max & SIGN_BIT) return SIGN_BIT | get_simplest_magnitude(max & ~SIGN_BIT, min & ~SIGN_BIT);
  return min & SIGN_BIT ? 0 : get_simplest_magnitude(min, max);
}

static uint64_t normalize_double(const struct gnaw_draw *draw, uint64_t bits) {
  if (bits == 0) return gnaw_get_simplest(draw);
  if (is_nan(bits) && (draw->flags & GNAW_WITH_NAN)) return (bits & SIGN_BIT) | NAN_BITS;
  if (is_double_in_bounds(draw, bits)) return round_to_precision(draw, bits);
  double fraction = (double)(bits & MANTISSA_MASK) * 0x1p-52;
  /* volatile prevents a fused multiply-add, which would round differently. */
  volatile double low = gnaw_bits_to_double(draw->min) * (1 - fraction),
                  high = gnaw_bits_to_double(draw->max) * fraction;
  bits = gnaw_double_to_bits(low + high);
  return is_double_in_bounds(draw, bits) ? round_to_precision(draw, bits) : gnaw_get_simplest(draw);
}

uint64_t gnaw_normalize_bits(const struct gnaw_draw *draw, uint64_t bits) {
  if (draw->kind == GNAW_DOUBLE) return normalize_double(draw, bits);
  if (gnaw_is_in_bounds(draw, bits)) return bits;
  uint64_t step = bits % (draw->max - draw->min + 1);
  return draw->kind == GNAW_INT && (int64_t)draw->max < 0 ? draw->max - step : draw->min + step;
}

int gnaw_count_fraction_bits(uint64_t bits) {
  uint64_t magnitude = bits & ~SIGN_BIT;
  if (magnitude >= INFINITY_BITS) return magnitude == INFINITY_BITS ? 2000 : 2001;
  if (magnitude == 0) return 0;
  int exponent = GNAW_MAX((int)(magnitude >> 52), 1) - 1023;
  int fraction_bits =
      52 - exponent - (int)gnaw_count_trailing_zeros(magnitude | (MANTISSA_MASK + 1));
  return GNAW_MAX(fraction_bits, 0);
}

int gnaw_compare_numbers(enum gnaw_kind kind, uint64_t a, uint64_t b) {
  if (kind != GNAW_INT && kind != GNAW_DOUBLE) return COMPARE(a, b);
  if (kind == GNAW_DOUBLE && gnaw_count_fraction_bits(a) != gnaw_count_fraction_bits(b))
    return gnaw_count_fraction_bits(a) - gnaw_count_fraction_bits(b);
  uint64_t magnitude_a = kind == GNAW_DOUBLE ? a & ~SIGN_BIT : a & SIGN_BIT ? -a : a;
  uint64_t magnitude_b = kind == GNAW_DOUBLE ? b & ~SIGN_BIT : b & SIGN_BIT ? -b : b;
  return magnitude_a != magnitude_b ? COMPARE(magnitude_a, magnitude_b) : COMPARE(a, b);
}

static const char ascii_by_simplicity[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789 "
    "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"
    "\t\n\r\1\2\3\4\5\6\7\10\13\14\16\17\20\21\22\23\24\25\26\27\30\31\32\33\34\35\36\37\177";
constexpr uint32_t FIRST_SURROGATE = 0xd800;
constexpr uint32_t SURROGATE_COUNT = 0x800;

uint32_t gnaw_get_character_rank(enum gnaw_kind kind, const char *alphabet, uint32_t character) {
  if (kind == GNAW_BYTES) return character;
  if (!alphabet && character >= 0x80)
    return character - 1 - (character >= FIRST_SURROGATE ? SURROGATE_COUNT : 0);
  const char *order = alphabet ? alphabet : ascii_by_simplicity;
  uint32_t rank = 0;
  while (order[rank] && (uint8_t)order[rank] != character) rank++;
  return order[rank] ? rank : 0;
}

uint32_t gnaw_get_character_by_rank(enum gnaw_kind kind, const char *alphabet, uint32_t rank) {
  if (kind == GNAW_BYTES) return rank;
  if (alphabet) return (uint8_t)alphabet[rank];
  if (rank < 0x7f) return (uint8_t)ascii_by_simplicity[rank];
  return rank + 1 + (rank + 1 >= FIRST_SURROGATE ? SURROGATE_COUNT : 0);
}

uint32_t gnaw_count_characters(enum gnaw_kind kind, const char *alphabet) {
  if (kind == GNAW_BYTES) return 256;
  if (kind == GNAW_TEXT) return GNAW_MAX_CODE_POINT - SURROGATE_COUNT;
  return alphabet ? (uint32_t)strlen(alphabet) : 255;
}

static size_t get_string_length(const struct gnaw_draw *draw, struct gnaw_slice content) {
  return draw->kind == GNAW_TEXT ? gnaw_count_code_points(content.data, content.size)
                                 : content.size;
}

static uint32_t get_rank_at(const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                            size_t offset) {
  struct gnaw_slice content = gnaw_get_draw_content(trace, draw);
  uint32_t character = content.data[offset];
  if (draw->kind == GNAW_TEXT) {
    while ((content.data[offset] & 0xc0) == 0x80) offset--;
    gnaw_read_utf8(content.data + offset, content.size - offset, &character);
  }
  return gnaw_get_character_rank(draw->kind, gnaw_get_draw_text(trace, draw), character);
}

int gnaw_compare_draws(const struct gnaw_trace *a, const struct gnaw_draw *x,
                       const struct gnaw_trace *b, const struct gnaw_draw *y) {
  if (x->kind != y->kind) return COMPARE(x->kind, y->kind);
  if (!gnaw_is_string(x)) return gnaw_compare_numbers(x->kind, x->value, y->value);
  struct gnaw_slice left = gnaw_get_draw_content(a, x), right = gnaw_get_draw_content(b, y);
  size_t left_length = get_string_length(x, left), right_length = get_string_length(y, right);
  if (left_length != right_length) return COMPARE(left_length, right_length);
  for (size_t i = 0; i < left.size && i < right.size; i++)
    if (left.data[i] != right.data[i]) return COMPARE(get_rank_at(a, x, i), get_rank_at(b, y, i));
  return 0;
}

int gnaw_compare_traces(const struct gnaw_trace *a, const struct gnaw_trace *b) {
  int order = COMPARE(a->draw_count, b->draw_count);
  for (size_t i = 0; order == 0 && i < a->draw_count; i++)
    order = gnaw_compare_draws(a, &a->draws[i], b, &b->draws[i]);
  return order;
}
