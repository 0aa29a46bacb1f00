#include "prove/symbolic/simplify.h"

static bool is_nonnegative(term_id id) { return terms[id].max >> (terms[id].width - 1) == 0; }

static bool is_commutative(enum operation operation) {
  return operation == OP_ADD || operation == OP_MUL || operation == OP_EQUAL ||
         (operation >= OP_AND && operation <= OP_XOR) || operation == OP_UMUL_OVERFLOW ||
         operation == OP_SMUL_OVERFLOW;
}

static enum operation get_unsigned_form(enum operation operation) {
  switch (operation) {
  case OP_SDIV: return OP_UDIV;
  case OP_SREM: return OP_UREM;
  case OP_ASHR: return OP_LSHR;
  case OP_SIGNED_LESS: return OP_UNSIGNED_LESS;
  default: return operation;
  }
}

/* Returns the width of a signed integer that holds every value of the term. */
static unsigned get_signed_width(term_id id) {
  const struct term *term = &terms[id];
  if (term->operation == OP_SIGN_EXTEND) return terms[term->operands[0]].width;
  if (is_nonnegative(id)) return get_bit_length(term->max) + 1;
  return GNAW_MIN(get_bit_length(~term->min & get_width_mask(term->width)) + 1, term->width);
}

/* Multiplication and division are the hardest operations for the solver. Returns 0 if no rule
 * applies. */
static term_id simplify_overflow_test(enum operation operation, term_id a, term_id b) {
  const struct term *left = &terms[a];
  if (operation == OP_SMUL_OVERFLOW && get_signed_width(a) + get_signed_width(b) <= left->width)
    return make_constant_term(0, 1);
  /* MAX / x < y is how C tests whether x * y overflows. */
  if (operation == OP_UNSIGNED_LESS && left->operation == OP_UDIV &&
      terms[left->operands[0]].min == get_width_mask(left->width))
    return make_binary_term(OP_UMUL_OVERFLOW, left->operands[1], b);
  return 0;
}

/* Returns 0 if no rule applies. */
static term_id simplify_with_constant(enum operation operation, term_id a, bit_vector constant) {
  const struct term *left = &terms[a];
  const unsigned width = left->width;
  const term_id inner = left->operands[0];
  if (operation == OP_SUB) return make_binary_term(OP_ADD, a, make_constant_term(-constant, width));
  if (constant == 0 && (operation == OP_ADD || operation == OP_OR || operation == OP_XOR ||
                        (operation >= OP_SHL && operation <= OP_ASHR)))
    return a;
  if (constant == 1 && (operation == OP_MUL || operation == OP_UDIV)) return a;
  if (operation == OP_AND && (get_width_mask(get_bit_length(left->max)) & ~constant) == 0) return a;
  if ((operation == OP_ADD || operation == OP_XOR) && left->operation == operation &&
      is_constant_term(left->operands[1]))
    return make_binary_term(
        operation, inner,
        make_binary_term(operation, left->operands[1], make_constant_term(constant, width)));
  if (operation != OP_EQUAL) return 0;
  if (width == 1) return constant ? a : negate_term(a);
  if (left->operation == OP_ZERO_EXTEND && constant <= get_width_mask(terms[inner].width))
    return make_binary_term(OP_EQUAL, inner, make_constant_term(constant, terms[inner].width));
  return 0;
}

term_id make_binary_term(enum operation operation, term_id a, term_id b) {
  const unsigned width = terms[a].width, result_width = is_predicate(operation) ? 1 : width;
  if (is_constant_term(a) && is_constant_term(b))
    return make_constant_term(evaluate_operation(operation, width, terms[a].min, terms[b].min),
                              result_width);
  /* A constant goes on the right, and other operands are sorted. */
  if (is_commutative(operation) && !is_constant_term(b) && (is_constant_term(a) || a > b))
    return make_binary_term(operation, b, a);
  if (is_nonnegative(a) && is_nonnegative(b)) operation = get_unsigned_form(operation);
  if (a == b && (operation == OP_AND || operation == OP_OR)) return a;
  if (a == b && (operation == OP_SUB || (operation >= OP_XOR && operation <= OP_SIGNED_LESS)))
    return make_constant_term(operation == OP_EQUAL, result_width);
  term_id simplified = simplify_overflow_test(operation, a, b);
  if (!simplified && is_constant_term(b))
    simplified = simplify_with_constant(operation, a, terms[b].min);
  return simplified ? simplified : intern_term(operation, result_width, a, b, 0);
}

term_id make_select_term(term_id condition, term_id if_true, term_id if_false) {
  if (is_constant_term(condition)) return terms[condition].min ? if_true : if_false;
  if (if_true == if_false) return if_true;
  return intern_term(OP_SELECT, terms[if_true].width, condition, if_true, if_false);
}

term_id resize_term(enum operation extension, term_id operand, unsigned width) {
  const struct term *term = &terms[operand];
  if (term->width == width) return operand;
  const enum operation operation = width < term->width       ? OP_TRUNCATE
                                   : is_nonnegative(operand) ? OP_ZERO_EXTEND
                                                             : extension;
  if (is_constant_term(operand))
    return make_constant_term(evaluate_operation(operation, term->width, term->min, 0), width);
  const bool is_extended = term->operation == OP_ZERO_EXTEND || term->operation == OP_SIGN_EXTEND;
  if (operation == term->operation || (operation == OP_TRUNCATE && is_extended))
    return resize_term(term->operation, term->operands[0], width);
  return intern_term(operation, width, operand, 0, 0);
}
