/* A recursive generator with a size budget, and evaluation as the oracle. */
#include "expression.h"

#include <gnaw.h>

/* All nodes are groups of one name, so shrinking can replace a node with its subtree. */
static struct expression *draw_expression(size_t *budget) {
  GNAW_GROUP("node");
  struct expression *node = gnaw_alloc(sizeof *node);
  if (gnaw_recurse("branch", budget)) {
    node->operation = GNAW_ENUM("operation", enum operation, ADD, SUBTRACT, MULTIPLY);
    node->left = draw_expression(budget);
    node->right = draw_expression(budget);
  } else {
    node->operation = GNAW_ENUM("leaf", enum operation, CONSTANT, VARIABLE);
    if (node->operation == CONSTANT) node->constant = gnaw_uint32("value", 0, UINT32_MAX);
  }
  return node;
}

GNAW_PROPERTY(simplify_keeps_the_value) {
  size_t operation_budget = 30;
  struct expression *expression = draw_expression(&operation_budget);
  uint32_t x = gnaw_uint32("x", 0, UINT32_MAX);
  uint32_t expected = evaluate(expression, x);
  simplify(expression);
  GNAW_CHECK_EQ(evaluate(expression, x), expected);
}
