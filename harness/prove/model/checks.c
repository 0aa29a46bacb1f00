/* The conditions of runtime/checks, without their reports and their floating-point arithmetic. */
#include "base/utf8.h"
#include "gnaw.h"
#include "prove/model/primitives.h"

#include <string.h>

struct model_box {
  size_t size;
  uint8_t data[];
};

[[noreturn]] static void fail_check(void) { gnaw_prove_fail("a check fails"); }

void gnaw_assert_failed_(const char *, const char *) { fail_check(); }
void gnaw_assert_message_(const char *, const char *, const char *, ...) { fail_check(); }
void gnaw_witness_(const char *, const char *) { fail_check(); }

void gnaw_assert_operands_(const char *, const char *, struct gnaw_operand_, struct gnaw_operand_) {
  fail_check();
}

static const struct model_box *get_box(struct gnaw_operand_ operand) {
  return (const struct model_box *)(uintptr_t)operand.bits;
}

struct gnaw_operand_ gnaw_box_memory_(const void *data, size_t length, int unit_size) {
  const size_t size = length * (size_t)unit_size;
  if (size > PTRDIFF_MAX || (!data && size > 0)) fail_check();
  struct model_box *box = gnaw_prove_allocate(sizeof *box + size, false);
  box->size = gnaw_prove_concretize(size);
  __builtin_memcpy(box->data, data, size);
  return (struct gnaw_operand_){(uintptr_t)box, GNAW_SIZED_STRING_, (short)unit_size, true};
}

struct gnaw_operand_ gnaw_box_number_(const void *value, int type) {
  struct gnaw_operand_ operand = gnaw_box_memory_(value, 16, 1);
  operand.type = type;
  return operand;
}

struct gnaw_operand_ gnaw_box_c_string_(struct gnaw_operand_ operand, int unit_size) {
  if (unit_size != 1) gnaw_prove_abandon("no model for a check of wide strings");
  const char *text = (const char *)(uintptr_t)operand.bits;
  if (operand.is_boxed || !text) return operand;
  operand = gnaw_box_memory_(text, strlen(text) + 1, 1);
  operand.type = GNAW_C_STRING_;
  return operand;
}

static const char *get_text(struct gnaw_operand_ operand) {
  return operand.is_boxed ? (const char *)get_box(operand)->data
                          : (const char *)(uintptr_t)operand.bits;
}

static __uint128_t get_integer(struct gnaw_operand_ operand) {
  if (operand.type == GNAW_SIGNED_) return (__uint128_t)(__int128_t)(int64_t)operand.bits;
  if (!operand.is_boxed) return operand.bits;
  __uint128_t integer;
  /* NOLINTNEXTLINE(clang-analyzer-unix.cstring.NullArg): a boxed operand has an address. */
  __builtin_memcpy(&integer, get_box(operand)->data, sizeof integer);
  return integer;
}

static bool is_negative(struct gnaw_operand_ operand) {
  return (operand.type == GNAW_SIGNED_ || operand.type == GNAW_INT128_) &&
         (__int128_t)get_integer(operand) < 0;
}

static bool is_real(struct gnaw_operand_ operand) {
  return operand.type == GNAW_DOUBLE_ || operand.type == GNAW_LONG_DOUBLE_;
}

static bool is_text_and_number(struct gnaw_operand_ a, struct gnaw_operand_ b) {
  return a.type == GNAW_C_STRING_ && b.type < GNAW_POINTER_ && b.bits != 0;
}

/* Pointers that are compared only for equality may point into different objects. */
static int compare_addresses(struct gnaw_operand_ a, int relation, struct gnaw_operand_ b) {
  if (a.type == GNAW_INT128_ || a.type == GNAW_UINT128_ || b.type == GNAW_INT128_ ||
      b.type == GNAW_UINT128_ || is_negative(a) || is_negative(b))
    gnaw_prove_abandon("no model for a check of a pointer against this number");
  return relation <= GNAW_NOT_EQUAL_ ? a.bits != b.bits : (a.bits > b.bits) - (a.bits < b.bits);
}

/* The result may only be compared with 0. */
static int compare_operands(struct gnaw_operand_ a, int relation, struct gnaw_operand_ b,
                            int text_unit_size) {
  if (is_real(a) || is_real(b))
    gnaw_prove_abandon("no model for a check of floating-point numbers");
  if (is_text_and_number(a, b) || is_text_and_number(b, a)) fail_check();
  if (text_unit_size && a.bits && b.bits) return strcmp(get_text(a), get_text(b));
  if (a.type >= GNAW_POINTER_ || b.type >= GNAW_POINTER_) return compare_addresses(a, relation, b);
  const __uint128_t x = get_integer(a), y = get_integer(b);
  const int sign_order = is_negative(b) - is_negative(a);
  return sign_order ? sign_order : (x > y) - (x < y);
}

void gnaw_assert_comparison_(const char *, const char *, struct gnaw_operand_ a, int relation,
                             struct gnaw_operand_ b, int text_unit_size) {
  const int order = compare_operands(a, relation, b, text_unit_size);
  const bool results[] = {[GNAW_EQUAL_] = order == 0,  [GNAW_NOT_EQUAL_] = order != 0,
                          [GNAW_LESS_] = order < 0,    [GNAW_LESS_EQUAL_] = order <= 0,
                          [GNAW_GREATER_] = order > 0, [GNAW_GREATER_EQUAL_] = order >= 0};
  if (!results[relation]) fail_check();
}

void gnaw_assert_memory_(const char *, const char *, struct gnaw_operand_ a, const void *b,
                         size_t b_size) {
  const struct model_box *box = get_box(a);
  if (box->size != b_size || memcmp(box->data, b, box->size) != 0) fail_check();
}

void gnaw_assert_utf8_(const char *, const char *, const void *data, size_t size) {
  if (gnaw_measure_valid_utf8(data, size) != size) fail_check();
}
