/* Creates terms in a simplified form. */
#ifndef GNAW_PROVE_SYMBOLIC_SIMPLIFY_H
#define GNAW_PROVE_SYMBOLIC_SIMPLIFY_H

#include "prove/symbolic/term.h"

term_id make_binary_term(enum operation operation, term_id a, term_id b);
term_id make_select_term(term_id condition, term_id if_true, term_id if_false);

/* Extends `operand` with `extension`, or truncates it. */
term_id resize_term(enum operation extension, term_id operand, unsigned width);

static inline term_id negate_term(term_id condition) {
  return make_binary_term(OP_XOR, condition, make_constant_term(1, 1));
}

#endif
