/* The checks that compare numbers, pointers and strings. */
#include "api/extension.h"
#include "base/value_syntax.h"
#include "checks/failure.h"
#include "checks/operand.h"

#include <string.h>

enum operand_order { ORDER_LESS = -1, ORDER_EQUAL, ORDER_GREATER, ORDER_UNORDERED };

#define GET_ORDER(a, b) ((enum operand_order)(((a) > (b)) - ((a) < (b))))

/* Returns the number of bytes in the whole characters with which `a` and `b` both start. */
static size_t measure_common_prefix(struct gnaw_slice a, struct gnaw_slice b, size_t unit_size) {
  size_t size = 0;
  while (size < a.size && size < b.size && a.data[size] == b.data[size]) size++;
  return size - size % unit_size;
}

static enum operand_order compare_strings(struct gnaw_operand_ a, struct gnaw_operand_ b) {
  size_t unit_size = (size_t)a.unit_size;
  if (unit_size == 1) {
    /* The search and the sanitizers observe strcmp. Only a sized string continues past a NUL. */
    int order =
        strcmp((const char *)gnaw_get_operand_data(a), (const char *)gnaw_get_operand_data(b));
    if (order != 0 || (a.type != GNAW_SIZED_STRING_ && b.type != GNAW_SIZED_STRING_))
      return GET_ORDER(order, 0);
  }
  struct gnaw_slice x = gnaw_get_operand_bytes(a), y = gnaw_get_operand_bytes(b);
  if (x.size == y.size && gnaw_are_bytes_equal(x.data, y.data, x.size)) return ORDER_EQUAL;
  size_t offset = measure_common_prefix(x, y, unit_size);
  if (offset == x.size || offset == y.size) return GET_ORDER(x.size, y.size);
  return GET_ORDER(gnaw_load_character_unit(x.data + offset, unit_size),
                   gnaw_load_character_unit(y.data + offset, unit_size));
}

/* Returns |a| - |b|, rounded only once it has been computed. Each is an integer, or a real that
 * equals the rounded value of the other. */
static long double subtract_magnitudes(struct gnaw_operand_number a, struct gnaw_operand_number b) {
  if (!a.is_integer) return -subtract_magnitudes(b, a);
  long double high = (long double)a.high * 0x1p64L, low = (long double)a.low;
  if (!b.is_integer) return high - __builtin_fabsl(b.real) + low;
  return high - (long double)b.high * 0x1p64L + (low - (long double)b.low);
}

static enum operand_order compare_operand_numbers(struct gnaw_operand_number a,
                                                  struct gnaw_operand_number b) {
  if (__builtin_isunordered(a.real, b.real))
    return __builtin_isnan(a.real) && __builtin_isnan(b.real) ? ORDER_EQUAL : ORDER_UNORDERED;
  if (a.real != b.real || !(a.is_integer || b.is_integer)) return GET_ORDER(a.real, b.real);
  long double difference = subtract_magnitudes(a, b);
  return a.real < 0 ? GET_ORDER(0, difference) : GET_ORDER(difference, 0);
}

static bool is_string_operand(struct gnaw_operand_ operand) {
  return operand.type >= GNAW_POINTER_ && operand.unit_size && operand.bits;
}

static struct gnaw_byte_buffer *describe_operands(struct gnaw_operand_ a, struct gnaw_operand_ b) {
  /* Long strings are printed from shortly before their first difference. */
  constexpr size_t CONTEXT_SIZE = 40;
  struct gnaw_byte_buffer *detail = gnaw_begin_failure_detail();
  size_t offset = 0;
  if (is_string_operand(a) && is_string_operand(b))
    offset = measure_common_prefix(gnaw_get_operand_bytes(a), gnaw_get_operand_bytes(b),
                                   (size_t)a.unit_size);
  offset = offset < GNAW_MAX_PRINTED_SIZE - CONTEXT_SIZE ? 0 : offset - CONTEXT_SIZE;
  gnaw_append_text(detail, "left:  ");
  gnaw_print_operand(detail, a, offset);
  gnaw_append_text(detail, "\nright: ");
  gnaw_print_operand(detail, b, offset);
  return detail;
}

void gnaw_assert_operands_(const char *location, const char *condition, struct gnaw_operand_ a,
                           struct gnaw_operand_ b) {
  gnaw_end_case(GNAW_FAILED, location, condition, describe_operands(a, b)->data);
}

/* The macros cannot tell the null pointer constant 0 from another int, such as a character. */
static bool is_string_and_number(struct gnaw_operand_ a, struct gnaw_operand_ b) {
  return a.type == GNAW_C_STRING_ && b.type < GNAW_POINTER_ && b.bits != 0;
}

void gnaw_assert_comparison_(const char *location, const char *condition, struct gnaw_operand_ a,
                             int relation, struct gnaw_operand_ b, int text_unit_size) {
  if (is_string_and_number(a, b) || is_string_and_number(b, a))
    gnaw_raise_usage_error(location, nullptr, "'%s' compares a string with a number", condition);
  if (text_unit_size) a.unit_size = b.unit_size = (short)text_unit_size;
  enum operand_order order =
      text_unit_size && a.bits && b.bits
          ? compare_strings(a, b)
          : compare_operand_numbers(gnaw_get_operand_number(a), gnaw_get_operand_number(b));
  const bool results[] = {
      [GNAW_EQUAL_] = order == ORDER_EQUAL,
      [GNAW_NOT_EQUAL_] = order != ORDER_EQUAL,
      [GNAW_LESS_] = order == ORDER_LESS,
      [GNAW_LESS_EQUAL_] = order == ORDER_LESS || order == ORDER_EQUAL,
      [GNAW_GREATER_] = order == ORDER_GREATER,
      [GNAW_GREATER_EQUAL_] = order == ORDER_GREATER || order == ORDER_EQUAL,
  };
  if (!results[relation]) gnaw_assert_operands_(location, condition, a, b);
  gnaw_release_operand(b);
  gnaw_release_operand(a);
}

void gnaw_assert_near_(const char *location, const char *condition, struct gnaw_operand_ a,
                       struct gnaw_operand_ b, double tolerance, bool is_relative) {
  if (!(tolerance >= 0))
    gnaw_raise_usage_error(location, nullptr, "the tolerance %g is not 0 or more", tolerance);
  struct gnaw_operand_number x = gnaw_get_operand_number(a), y = gnaw_get_operand_number(b);
  bool is_cancellation = x.is_integer && y.is_integer
                             ? x.is_negative == y.is_negative
                             : x.is_integer != y.is_integer && x.real == y.real;
  long double distance =
      __builtin_fabsl(is_cancellation ? subtract_magnitudes(x, y) : x.real - y.real);
  long double limit = tolerance;
  if (is_relative) limit *= GNAW_MAX(__builtin_fabsl(x.real), __builtin_fabsl(y.real));
  /* Doubles are compared as double arithmetic would: 1.0 is within 0.7 of 0.3. */
  if (x.real == (double)x.real && y.real == (double)y.real && !is_cancellation) {
    distance = (double)distance;
    limit = (double)limit;
  }
  if (compare_operand_numbers(x, y) != ORDER_EQUAL &&
      !(distance <= limit && __builtin_isfinite(x.real) && __builtin_isfinite(y.real))) {
    struct gnaw_byte_buffer *detail = describe_operands(a, b);
    gnaw_append_text(detail, "\nthey differ by ");
    gnaw_print_double(detail, (double)distance, false);
    gnaw_end_case(GNAW_FAILED, location, condition, detail->data);
  }
  gnaw_release_operand(b);
  gnaw_release_operand(a);
}

void gnaw_assert_not_nan_(const char *location, const char *condition,
                          struct gnaw_operand_ number) {
  if (__builtin_isnan(gnaw_get_operand_number(number).real))
    gnaw_end_case(GNAW_FAILED, location, condition, nullptr);
  gnaw_release_operand(number);
}
