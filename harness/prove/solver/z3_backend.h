/* Answers a query with Z3. */
#ifndef GNAW_PROVE_SOLVER_Z3_BACKEND_H
#define GNAW_PROVE_SOLVER_Z3_BACKEND_H

#include "prove/solver/z3_theory.h"

/* Releases Z3's state, so that later answers do not depend on earlier queries. */
void reset_z3(void);

/* Fills `solution` if the answer is ANSWER_SATISFIABLE. */
enum solver_answer solve_with_z3(const struct z3_theory *theory, const struct solver_query *query,
                                 int64_t max_work, variable_assignment *solution);

#endif
