#include "prove/solver/z3_bit_vectors.h"

static Z3_ast make_number(Z3_context context, bit_vector bits, unsigned width) {
  Z3_ast low =
      Z3_mk_unsigned_int64(context, (uint64_t)bits, Z3_mk_bv_sort(context, GNAW_MIN(width, 64)));
  return width <= 64 ? low
                     : Z3_mk_concat(context, make_number(context, bits >> 64, width - 64), low);
}

static Z3_ast make_bit(Z3_context context, Z3_ast condition) {
  return Z3_mk_ite(context, condition, make_number(context, 1, 1), make_number(context, 0, 1));
}

static Z3_ast test_bit(Z3_context context, Z3_ast bit) {
  return Z3_mk_eq(context, bit, make_number(context, 1, 1));
}

/* Z3 4.8 rewrites its own predicate for signed overflow incorrectly, so this doubles the width. */
static Z3_ast test_product_overflow(Z3_context context, bool is_signed, unsigned width, Z3_ast a,
                                    Z3_ast b) {
  auto extend = is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext;
  Z3_ast product = Z3_mk_bvmul(context, extend(context, width, a), extend(context, width, b));
  Z3_ast wrapped = extend(context, width, Z3_mk_extract(context, width - 1, 0, product));
  return Z3_mk_not(context, Z3_mk_eq(context, product, wrapped));
}

typedef Z3_ast z3_binary_function(Z3_context, Z3_ast, Z3_ast);

static Z3_ast translate_binary_term(Z3_context context, const struct term *term, Z3_ast a,
                                    Z3_ast b) {
  static z3_binary_function *const functions[] = {
      [OP_ADD] = Z3_mk_bvadd,        [OP_SUB] = Z3_mk_bvsub,   [OP_MUL] = Z3_mk_bvmul,
      [OP_UDIV] = Z3_mk_bvudiv,      [OP_SDIV] = Z3_mk_bvsdiv, [OP_UREM] = Z3_mk_bvurem,
      [OP_SREM] = Z3_mk_bvsrem,      [OP_SHL] = Z3_mk_bvshl,   [OP_LSHR] = Z3_mk_bvlshr,
      [OP_ASHR] = Z3_mk_bvashr,      [OP_AND] = Z3_mk_bvand,   [OP_OR] = Z3_mk_bvor,
      [OP_XOR] = Z3_mk_bvxor,        [OP_EQUAL] = Z3_mk_eq,    [OP_UNSIGNED_LESS] = Z3_mk_bvult,
      [OP_SIGNED_LESS] = Z3_mk_bvslt};
  z3_binary_function *function = functions[term->operation];
  if (is_predicate(term->operation)) return make_bit(context, function(context, a, b));
  /* The circuits of these grow with the square of the width, so they omit the leading zeros. */
  const bool is_quadratic =
      term->operation == OP_MUL || term->operation == OP_UDIV || term->operation == OP_UREM;
  const unsigned length =
      get_bit_length(term->max | terms[term->operands[0]].max | terms[term->operands[1]].max);
  if (!is_quadratic || length == term->width) return function(context, a, b);
  Z3_ast narrow_a = Z3_mk_extract(context, length - 1, 0, a);
  Z3_ast narrow_b = Z3_mk_extract(context, length - 1, 0, b);
  return Z3_mk_zero_ext(context, term->width - length, function(context, narrow_a, narrow_b));
}

static Z3_ast translate_term(Z3_context context, term_id id, const Z3_ast operands[3]) {
  const struct term *term = &terms[id];
  Z3_ast a = operands[0], b = operands[1];
  const unsigned operand_width = terms[term->operands[0]].width;
  switch (term->operation) {
  case OP_CONSTANT: return make_number(context, term->min, term->width);
  case OP_VARIABLE:
    return Z3_mk_const(context, Z3_mk_int_symbol(context, (int)id),
                       Z3_mk_bv_sort(context, term->width));
  case OP_ZERO_EXTEND: return Z3_mk_zero_ext(context, term->width - operand_width, a);
  case OP_SIGN_EXTEND: return Z3_mk_sign_ext(context, term->width - operand_width, a);
  case OP_TRUNCATE: return Z3_mk_extract(context, term->width - 1U, 0, a);
  case OP_SELECT: return Z3_mk_ite(context, test_bit(context, a), b, operands[2]);
  case OP_UMUL_OVERFLOW:
  case OP_SMUL_OVERFLOW:
    return make_bit(context, test_product_overflow(context, term->operation == OP_SMUL_OVERFLOW,
                                                   operand_width, a, b));
  default: return translate_binary_term(context, term, a, b);
  }
}

static Z3_ast test_range(Z3_context context, const struct term *term, Z3_ast expression,
                         bit_vector min, bit_vector max) {
  Z3_ast low = make_number(context, min, term->width),
         high = make_number(context, max, term->width);
  if (min == max) return Z3_mk_eq(context, expression, low);
  const Z3_ast bounds[] = {Z3_mk_bvuge(context, expression, low),
                           Z3_mk_bvule(context, expression, high)};
  return Z3_mk_and(context, 2, bounds);
}

const struct z3_theory bit_vector_theory = {.tactic = "qfbv",
                                            .work_per_step = 500,
                                            .translate_term = translate_term,
                                            .test_range = test_range};
