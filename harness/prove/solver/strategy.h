/* Chooses among enumeration and Z3's theories. */
#ifndef GNAW_PROVE_SOLVER_STRATEGY_H
#define GNAW_PROVE_SOLVER_STRATEGY_H

#include "prove/solver/query.h"

/* Set to test Z3's translations on queries that are small enough to enumerate. */
extern bool is_enumeration_disabled;

/* Fills `solution` if the answer is ANSWER_SATISFIABLE. */
enum solver_answer answer_query(term_list conditions, int64_t max_work,
                                variable_assignment *solution);

#endif
