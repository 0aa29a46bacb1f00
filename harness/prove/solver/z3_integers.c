#include "prove/solver/z3_integers.h"

#include "tool/support/text.h"

static bool is_low_mask(bit_vector bits) { return (bits & (bits + 1)) == 0; }

/* Whether no bit can be 1 in both. */
static bool are_bits_disjoint(const struct term *a, const struct term *b) {
  return a->trailing_zero_count >= get_bit_length(b->max) ||
         b->trailing_zero_count >= get_bit_length(a->max);
}

static bool is_linear_term(const struct term *term) {
  const struct term *a = &terms[term->operands[0]], *b = &terms[term->operands[1]];
  const bool has_constant = b->operation == OP_CONSTANT;
  switch (term->operation) {
  case OP_MUL:
  case OP_UMUL_OVERFLOW:
  case OP_SMUL_OVERFLOW: return has_constant || a->operation == OP_CONSTANT;
  case OP_UDIV:
  case OP_UREM: return has_constant && b->min > 0;
  case OP_SDIV:
  case OP_SREM: return has_constant && to_signed(b->min, b->width) > 0;
  case OP_SHL:
  case OP_LSHR:
  case OP_ASHR: return has_constant && b->min < term->width;
  case OP_AND: return term->width == 1 || (has_constant && is_low_mask(b->min));
  case OP_OR: return term->width == 1 || are_bits_disjoint(a, b);
  case OP_XOR: return term->width == 1 || (has_constant && b->min == get_width_mask(term->width));
  default: return true;
  }
}

bool is_linear_query(const struct solver_query *query) {
  FOR_EACH(id, query->subterms) {
    if (!is_linear_term(&terms[*id])) return false;
  }
  return true;
}

static Z3_ast add(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_add(context, 2, (Z3_ast[]){a, b});
}

static Z3_ast subtract(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_sub(context, 2, (Z3_ast[]){a, b});
}

static Z3_ast multiply(Z3_context context, Z3_ast a, Z3_ast b) {
  return Z3_mk_mul(context, 2, (Z3_ast[]){a, b});
}

static Z3_ast make_integer(Z3_context context, bit_vector value) {
  char digits[40] = {}, *first = digits + sizeof digits - 1;
  do *--first = (char)('0' + value % 10);
  while (value /= 10);
  return Z3_mk_numeral(context, first, Z3_mk_int_sort(context));
}

static Z3_ast make_power_of_two(Z3_context context, unsigned exponent) {
  if (exponent < MAX_WIDTH) return make_integer(context, (bit_vector)1 << exponent);
  return Z3_simplify(context,
                     add(context, make_integer(context, ~(bit_vector)0), make_integer(context, 1)));
}

/* A term of one bit is the integer 0 or 1, like any other. */
static Z3_ast make_flag(Z3_context context, Z3_ast condition) {
  return Z3_mk_ite(context, condition, make_integer(context, 1), make_integer(context, 0));
}

static Z3_ast test_flag(Z3_context context, Z3_ast flag) {
  return Z3_mk_eq(context, flag, make_integer(context, 1));
}

/* Returns `value` - 2^`width` if `value` is at least 2^`limit_exponent`, and otherwise `value`. */
static Z3_ast wrap_down(Z3_context context, Z3_ast value, unsigned limit_exponent, unsigned width) {
  return Z3_mk_ite(context, Z3_mk_lt(context, value, make_power_of_two(context, limit_exponent)),
                   value, subtract(context, value, make_power_of_two(context, width)));
}

static Z3_ast make_signed(Z3_context context, Z3_ast value, unsigned width) {
  return wrap_down(context, value, width - 1, width);
}

/* `value` is above -2^`width`, and below 2^`width`. */
static Z3_ast make_unsigned(Z3_context context, Z3_ast value, unsigned width) {
  return Z3_mk_ite(context, Z3_mk_lt(context, value, make_integer(context, 0)),
                   add(context, value, make_power_of_two(context, width)), value);
}

static Z3_ast keep_low_bits(Z3_context context, Z3_ast value, unsigned count) {
  return Z3_mk_mod(context, value, make_power_of_two(context, count));
}

/* `a` is at most `a_max`, and `b` at most `b_max`. */
static Z3_ast multiply_and_wrap(Z3_context context, Z3_ast a, bit_vector a_max, Z3_ast b,
                                bit_vector b_max, unsigned width) {
  Z3_ast product = multiply(context, a, b);
  return evaluate_operation(OP_UMUL_OVERFLOW, width, a_max, b_max)
             ? keep_low_bits(context, product, width)
             : product;
}

/* C rounds the quotient toward zero, and Z3 down. `divisor` is positive. */
static Z3_ast divide_signed(Z3_context context, Z3_ast dividend, Z3_ast divisor) {
  Z3_ast magnitude = Z3_mk_div(context, Z3_mk_unary_minus(context, dividend), divisor);
  return Z3_mk_ite(context, Z3_mk_lt(context, dividend, make_integer(context, 0)),
                   Z3_mk_unary_minus(context, magnitude), Z3_mk_div(context, dividend, divisor));
}

static Z3_ast test_signed_overflow(Z3_context context, Z3_ast value, unsigned width) {
  Z3_ast limit = make_power_of_two(context, width - 1);
  const Z3_ast sides[] = {Z3_mk_ge(context, value, limit),
                          Z3_mk_lt(context, value, Z3_mk_unary_minus(context, limit))};
  return Z3_mk_or(context, 2, sides);
}

static Z3_ast translate_signed_term(Z3_context context, const struct term *term,
                                    const Z3_ast operands[3]) {
  const unsigned width = terms[term->operands[0]].width;
  Z3_ast a = make_signed(context, operands[0], width);
  if (term->operation == OP_SIGN_EXTEND) return make_unsigned(context, a, term->width);
  Z3_ast b = make_signed(context, operands[1], width);
  if (is_constant_term(term->operands[0])) a = Z3_simplify(context, a);
  if (is_constant_term(term->operands[1])) b = Z3_simplify(context, b);
  switch (term->operation) {
  case OP_SIGNED_LESS: return make_flag(context, Z3_mk_lt(context, a, b));
  case OP_SMUL_OVERFLOW:
    return make_flag(context, test_signed_overflow(context, multiply(context, a, b), width));
  case OP_SDIV: return make_unsigned(context, divide_signed(context, a, b), width);
  case OP_SREM:
    return make_unsigned(
        context, subtract(context, a, multiply(context, b, divide_signed(context, a, b))), width);
  default:
    b = make_power_of_two(context, (unsigned)terms[term->operands[1]].min);
    return make_unsigned(context, Z3_mk_div(context, a, b), width);
  }
}

static Z3_ast translate_flag_logic(Z3_context context, enum operation operation, Z3_ast a,
                                   Z3_ast b) {
  const Z3_ast flags[] = {test_flag(context, a), test_flag(context, b)};
  return make_flag(context, operation == OP_AND  ? Z3_mk_and(context, 2, flags)
                            : operation == OP_OR ? Z3_mk_or(context, 2, flags)
                                                 : Z3_mk_xor(context, flags[0], flags[1]));
}

static Z3_ast translate_term(Z3_context context, term_id id, const Z3_ast operands[3]) {
  const struct term *term = &terms[id];
  const struct term *left = &terms[term->operands[0]], *right = &terms[term->operands[1]];
  const unsigned width = term->width;
  Z3_ast a = operands[0], b = operands[1];
  if (width == 1 && term->operation >= OP_AND && term->operation <= OP_XOR)
    return translate_flag_logic(context, term->operation, a, b);
  switch (term->operation) {
  case OP_CONSTANT: return make_integer(context, term->min);
  case OP_VARIABLE:
    return Z3_mk_const(context, Z3_mk_int_symbol(context, (int)id), Z3_mk_int_sort(context));
  case OP_ADD:
    return left->max <= get_width_mask(width) - right->max
               ? add(context, a, b)
               : wrap_down(context, add(context, a, b), width, width);
  case OP_SUB: return make_unsigned(context, subtract(context, a, b), width);
  case OP_MUL: return multiply_and_wrap(context, a, left->max, b, right->max, width);
  case OP_SHL:
    return multiply_and_wrap(context, a, left->max,
                             make_power_of_two(context, (unsigned)right->min),
                             evaluate_operation(OP_SHL, width, 1, right->min), width);
  case OP_UDIV: return Z3_mk_div(context, a, b);
  case OP_UREM: return Z3_mk_mod(context, a, b);
  case OP_LSHR: return Z3_mk_div(context, a, make_power_of_two(context, (unsigned)right->min));
  case OP_AND: return keep_low_bits(context, a, get_bit_length(right->min));
  case OP_OR: return add(context, a, b);
  case OP_XOR: return subtract(context, b, a);
  case OP_EQUAL: return make_flag(context, Z3_mk_eq(context, a, b));
  case OP_UNSIGNED_LESS: return make_flag(context, Z3_mk_lt(context, a, b));
  case OP_UMUL_OVERFLOW:
    return make_flag(context, Z3_mk_ge(context, multiply(context, a, b),
                                       make_power_of_two(context, left->width)));
  case OP_ZERO_EXTEND: return a;
  case OP_TRUNCATE:
    return left->max <= get_width_mask(width) ? a : keep_low_bits(context, a, width);
  case OP_SELECT: return Z3_mk_ite(context, test_flag(context, a), b, operands[2]);
  default: return translate_signed_term(context, term, operands);
  }
}

static Z3_ast test_range(Z3_context context, const struct term *, Z3_ast expression, bit_vector min,
                         bit_vector max) {
  if (min == max) return Z3_mk_eq(context, expression, make_integer(context, min));
  const Z3_ast bounds[] = {Z3_mk_ge(context, expression, make_integer(context, min)),
                           Z3_mk_le(context, expression, make_integer(context, max))};
  return Z3_mk_and(context, 2, bounds);
}

const struct z3_theory integer_theory = {.tactic = "smt",
                                         .work_per_step = 2000,
                                         .translate_term = translate_term,
                                         .test_range = test_range};
