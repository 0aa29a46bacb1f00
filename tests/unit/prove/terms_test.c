/* Random expressions must have the value of their concrete evaluation after simplification, and in
 * each solver. `terms_test N` tries N times as many. */
#include "base/random.h"
#include "prove/solver/enumeration.h"
#include "prove/solver/z3_backend.h"
#include "prove/solver/z3_bit_vectors.h"
#include "prove/solver/z3_integers.h"
#include "prove/symbolic/value.h"
#include "prove/symbolic/work.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static uint64_t random_state, repetition_count = 1;
static term_list conditions;

static uint64_t draw_below(uint64_t limit) { return gnaw_mix_bits(++random_state) % limit; }

static unsigned draw_width(void) { return (unsigned[]){1, 5, 8, 32, 64, 128}[draw_below(6)]; }

/* Mostly a power of two or its negation, or a neighbor of one. */
static bit_vector draw_bits(unsigned width) {
  const bit_vector base = draw_below(4) ? (bit_vector)1 << draw_below(width) : draw_below(40);
  return ((draw_below(3) ? base : -base) + draw_below(3) - 1) & get_width_mask(width);
}

/* Adds the condition that the variable has its concrete value. */
static struct value draw_variable(unsigned width) {
  const unsigned own_width = GNAW_MIN(width, 64);
  const bit_vector first = draw_bits(own_width), span = 1 + draw_below(width > 1 ? 3 : 1);
  const term_id variable = make_variable_term((uint32_t)conditions.count, ENCODING_UINT64,
                                              make_constant_term(first, own_width),
                                              make_constant_term(first + span, own_width));
  const struct value value = make_symbolic_value(first + draw_below((uint64_t)span + 1), variable);
  const term_id constant = make_constant_term(value.bits, own_width);
  GNAW_PUSH(&conditions, intern_term(OP_EQUAL, 1, variable, constant, 0));
  return resize_value(OP_SIGN_EXTEND, value, width);
}

/* make_symbolic_value asserts that each value is within the range of its term. */
static struct value draw_expression(unsigned width, unsigned depth) {
  if (depth == 0)
    return draw_below(3) && conditions.count < 5 ? draw_variable(width)
                                                 : make_value(draw_bits(width), width);
  const enum operation operation = (enum operation)(OP_ADD + draw_below(OP_SELECT - OP_ADD + 1));
  const bool is_cast = operation >= OP_ZERO_EXTEND && operation <= OP_TRUNCATE;
  const unsigned operand_width = is_cast || is_predicate(operation) ? draw_width() : width;
  const struct value a = draw_expression(operand_width, depth - 1);
  if (is_cast) return resize_value(operation == OP_TRUNCATE ? OP_ZERO_EXTEND : operation, a, width);
  const struct value b = draw_below(8) == 0 ? a
                         : draw_below(2)    ? make_value(draw_bits(operand_width), operand_width)
                                            : draw_expression(operand_width, depth - 1);
  if (operation == OP_SELECT) return select_value(draw_expression(1, depth - 1), a, b);
  return resize_value(OP_ZERO_EXTEND, combine_values(operation, a, b), width);
}

/* Returns the query whether an expression differs from its concrete value, or else equals it. */
static struct solver_query draw_query(bool is_negated) {
  static term_list subterms;
  struct value value = {};
  while (!value.term) {
    conditions.count = 0;
    value = draw_expression(draw_width(), 1 + (unsigned)draw_below(3));
  }
  const term_id is_equal =
      intern_term(OP_EQUAL, 1, value.term, make_constant_term(value.bits, value.width), 0);
  GNAW_PUSH(&conditions, is_negated ? negate_term(is_equal) : is_equal);
  sort_subterms(conditions, &subterms);
  return (struct solver_query){conditions, subterms};
}

/* `theory` is nullptr for enumeration. */
static void expect_concrete_values(const struct z3_theory *theory, uint64_t count) {
  static variable_assignment solution;
  random_state = 0;
  for (uint64_t i = 0; i < count * repetition_count;) {
    clear_terms();
    const bool is_negated = i % 4 != 0;
    const struct solver_query query = draw_query(is_negated);
    if (theory == &integer_theory && !is_linear_query(&query)) continue;
    solution.count = 0;
    assert_int_equal(theory ? solve_with_z3(theory, &query, WORK_PER_SECOND, &solution)
                            : solve_by_enumeration(&query, WORK_PER_SECOND, &solution),
                     is_negated ? ANSWER_UNSATISFIABLE : ANSWER_SATISFIABLE);
    i++;
  }
}

static void overflow_tests_keep_their_values(void **) {
  clear_terms();
  const term_id first = make_constant_term(0, 6), last = make_constant_term(63, 6);
  for (unsigned i = 0; i < 64 * 64; i++) {
    const struct value x =
        make_symbolic_value(i / 64, make_variable_term(0, ENCODING_BYTE, first, last));
    const struct value y =
        make_symbolic_value(i % 64, make_variable_term(1, ENCODING_BYTE, first, last));
    const struct value quotient = combine_values(OP_UDIV, make_value(63, 6), x);
    const struct value by_division = combine_values(OP_UNSIGNED_LESS, quotient, y);
    const struct value by_product = test_overflow(OP_MUL, false, x, y);
    assert_true(by_division.term == by_product.term && by_division.bits == by_product.bits);
    for (unsigned width = 11; width <= 12; width++) {
      const struct value overflows =
          test_overflow(OP_MUL, true, resize_value(OP_SIGN_EXTEND, x, width),
                        resize_value(OP_SIGN_EXTEND, y, width));
      assert_int_equal(overflows.term == 0, width == 12);
    }
  }
}

static void enumeration_agrees_with_concrete_values(void **) {
  expect_concrete_values(nullptr, 20000);
}

static void bit_vectors_agree_with_concrete_values(void **) {
  expect_concrete_values(&bit_vector_theory, 400);
}

static void integers_agree_with_concrete_values(void **) {
  expect_concrete_values(&integer_theory, 400);
}

int main(int argc, char **argv) {
  if (argc > 1) repetition_count = strtoull(argv[1], nullptr, 10);
  const struct CMUnitTest tests[] = {cmocka_unit_test(overflow_tests_keep_their_values),
                                     cmocka_unit_test(enumeration_agrees_with_concrete_values),
                                     cmocka_unit_test(bit_vectors_agree_with_concrete_values),
                                     cmocka_unit_test(integers_agree_with_concrete_values)};
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
