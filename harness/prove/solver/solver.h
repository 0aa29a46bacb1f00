/* Finds an input that follows a prefix of a path, and then meets another condition. */
#ifndef GNAW_PROVE_SOLVER_SOLVER_H
#define GNAW_PROVE_SOLVER_SOLVER_H

#include "base/buffer.h"
#include "prove/solver/query.h"

/* Forgets all terms and all answers. With `only_z3`, no later query is enumerated. */
void reset_solver(bool only_z3);

/* `choices` meet every condition of `prefix`. If the answer is ANSWER_SATISFIABLE, `solution` is a
 * copy of them that meets `target` too. */
enum solver_answer solve_condition(term_list prefix, term_id target, struct gnaw_slice choices,
                                   int64_t max_work, struct gnaw_byte_buffer *solution);

#endif
