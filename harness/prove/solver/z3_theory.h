/* A translation of terms to Z3's expressions. */
#ifndef GNAW_PROVE_SOLVER_Z3_THEORY_H
#define GNAW_PROVE_SOLVER_Z3_THEORY_H

#include "prove/solver/query.h"

#include <z3.h>

struct z3_theory {
  const char *tactic;
  int64_t work_per_step; /* Z3 counts its own steps, and stops at the parameter "rlimit" */
  /* `operands` are the translations of the operands of `id`. */
  Z3_ast (*translate_term)(Z3_context context, term_id id, const Z3_ast operands[3]);
  /* Returns whether `term`, whose translation is `expression`, is from `min` to `max`. */
  Z3_ast (*test_range)(Z3_context context, const struct term *term, Z3_ast expression,
                       bit_vector min, bit_vector max);
};

#endif
