/* Translates terms to Z3's theory of bit-vectors, which expresses all of them. */
#ifndef GNAW_PROVE_SOLVER_Z3_BIT_VECTORS_H
#define GNAW_PROVE_SOLVER_Z3_BIT_VECTORS_H

#include "prove/solver/z3_theory.h"

extern const struct z3_theory bit_vector_theory;

#endif
