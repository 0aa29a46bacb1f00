#include "prove/symbolic/value.h"

#include <assert.h>

struct value make_symbolic_value(bit_vector bits, term_id term) {
  struct value value = make_value(bits, terms[term].width);
  assert(value.bits >= terms[term].min && value.bits <= terms[term].max);
  if (!is_constant_term(term)) value.term = term;
  return value;
}

struct value combine_values(enum operation operation, struct value a, struct value b) {
  const bit_vector bits = evaluate_operation(operation, a.width, a.bits, b.bits);
  if (!a.term && !b.term) return make_value(bits, is_predicate(operation) ? 1 : a.width);
  const term_id left = get_value_term(a);
  return make_symbolic_value(bits, make_binary_term(operation, left, get_value_term(b)));
}

struct value resize_value(enum operation extension, struct value value, unsigned width) {
  const bit_vector bits = evaluate_operation(extension, value.width, value.bits, 0);
  return value.term ? make_symbolic_value(bits, resize_term(extension, value.term, width))
                    : make_value(bits, width);
}

struct value select_value(struct value condition, struct value if_true, struct value if_false) {
  const term_id true_term = get_value_term(if_true), false_term = get_value_term(if_false);
  return make_symbolic_value(condition.bits ? if_true.bits : if_false.bits,
                             make_select_term(get_value_term(condition), true_term, false_term));
}

static struct value test_different_signs(struct value a, struct value b) {
  const struct value is_negative = combine_with_constant(OP_SIGNED_LESS, a, 0);
  return combine_values(OP_XOR, is_negative, combine_with_constant(OP_SIGNED_LESS, b, 0));
}

struct value test_overflow(enum operation operation, bool is_signed, struct value a,
                           struct value b) {
  if (operation == OP_MUL)
    return combine_values(is_signed ? OP_SMUL_OVERFLOW : OP_UMUL_OVERFLOW, a, b);
  if (!is_signed && operation == OP_SUB) return combine_values(OP_UNSIGNED_LESS, a, b);
  const struct value result = combine_values(operation, a, b);
  if (!is_signed) return combine_values(OP_UNSIGNED_LESS, result, a);
  const struct value sign_changes = test_different_signs(a, result);
  return combine_values(OP_AND, sign_changes,
                        test_different_signs(b, operation == OP_ADD ? result : a));
}

bool merge_values(struct value condition, struct value if_true, struct value if_false,
                  struct value *result) {
  if (if_true.object != if_false.object || if_true.undefined_mask != if_false.undefined_mask ||
      if_true.width != if_false.width)
    return false;
  *result = select_value(condition, if_true, if_false);
  result->object = if_true.object;
  result->undefined_mask = if_true.undefined_mask;
  return true;
}
