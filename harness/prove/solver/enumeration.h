/* Answers a query by evaluating it for every value of its variables. */
#ifndef GNAW_PROVE_SOLVER_ENUMERATION_H
#define GNAW_PROVE_SOLVER_ENUMERATION_H

#include "prove/solver/query.h"

/* Returns an upper bound of the work of a complete enumeration. */
double estimate_enumeration_work(const struct solver_query *query);

/* Fills `solution` if the answer is ANSWER_SATISFIABLE. */
enum solver_answer solve_by_enumeration(const struct solver_query *query, int64_t max_work,
                                        variable_assignment *solution);

#endif
