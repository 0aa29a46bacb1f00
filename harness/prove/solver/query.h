/* A question for a solver, and its answer. */
#ifndef GNAW_PROVE_SOLVER_QUERY_H
#define GNAW_PROVE_SOLVER_QUERY_H

#include "prove/symbolic/term.h"

/* Is there a value of each variable for which every condition is 1? */
struct solver_query {
  term_list conditions;
  term_list subterms; /* of the conditions, as sort_subterms orders them */
};

enum solver_answer { ANSWER_UNKNOWN, ANSWER_SATISFIABLE, ANSWER_UNSATISFIABLE };

struct variable_value {
  term_id variable;
  uint64_t bits;
};
typedef GNAW_VECTOR(struct variable_value) variable_assignment;

static inline uint64_t get_first_value(const struct term *variable) {
  return (uint64_t)terms[variable->operands[0]].min;
}

/* Returns the number of values of `variable`, less one. */
static inline uint64_t get_value_span(const struct term *variable) {
  return (uint64_t)((terms[variable->operands[1]].min - get_first_value(variable)) &
                    get_width_mask(variable->width));
}

#endif
