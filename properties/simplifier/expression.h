/* Arithmetic on one variable, modulo 2^32. */
#ifndef EXPRESSION_H
#define EXPRESSION_H

#include <stdint.h>

enum operation { CONSTANT, VARIABLE, ADD, SUBTRACT, MULTIPLY };

struct expression {
  enum operation operation;
  uint32_t constant;
  struct expression *left, *right;
};

uint32_t evaluate(const struct expression *expression, uint32_t x);

/* Rewrites the expression in place, to one of the same value that is no larger. */
void simplify(struct expression *expression);

#endif
