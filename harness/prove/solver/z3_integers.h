/* Translates terms to linear integer arithmetic, in which Z3 decides orders, sums and divisions by
 * constants far more quickly. A term is its unsigned value, so wrapping is explicit. */
#ifndef GNAW_PROVE_SOLVER_Z3_INTEGERS_H
#define GNAW_PROVE_SOLVER_Z3_INTEGERS_H

#include "prove/solver/z3_theory.h"

extern const struct z3_theory integer_theory;

bool is_linear_query(const struct solver_query *query);

#endif
