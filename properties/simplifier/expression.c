#include "expression.h"

#include <stdbool.h>

uint32_t evaluate(const struct expression *expression, uint32_t x) {
  if (expression->operation == CONSTANT) return expression->constant;
  if (expression->operation == VARIABLE) return x;
  uint32_t left = evaluate(expression->left, x), right = evaluate(expression->right, x);
  if (expression->operation == MULTIPLY) return left * right;
  return expression->operation == ADD ? left + right : left - right;
}

static bool is_constant(const struct expression *expression, uint32_t value) {
  return expression->operation == CONSTANT && expression->constant == value;
}

static bool is_commutative(enum operation operation) {
#ifdef SIMPLIFIER_BUG
  return operation >= ADD; /* so 0 - x becomes x */
#else
  return operation != SUBTRACT;
#endif
}

void simplify(struct expression *expression) {
  enum operation operation = expression->operation;
  if (operation == CONSTANT || operation == VARIABLE) return;
  struct expression *left = expression->left, *right = expression->right;
  simplify(left);
  simplify(right);
  uint32_t identity = operation == MULTIPLY;
  if (left->operation == CONSTANT && right->operation == CONSTANT)
    *expression = (struct expression){CONSTANT, .constant = evaluate(expression, 0)};
  else if (operation == MULTIPLY && (is_constant(left, 0) || is_constant(right, 0)))
    *expression = (struct expression){CONSTANT, .constant = 0};
  else if (is_constant(right, identity))
    *expression = *left;
  else if (is_constant(left, identity) && is_commutative(operation))
    *expression = *right;
}
