/* Solves a query with a condition such as `stored == checksum(data)` in two easy steps: first
 * without that condition, and then for the stored value alone. */
#ifndef GNAW_PROVE_SOLVER_CHECKSUM_REPAIR_H
#define GNAW_PROVE_SOLVER_CHECKSUM_REPAIR_H

#include "prove/solver/query.h"

/* A condition with variables of more bits than this may compare a checksum. */
constexpr unsigned MAX_STORED_CHECKSUM_BITS = 64;

/* The conditions of a query, and the input whose values the repair starts from. */
struct repair_query {
  term_list plain_conditions, checksum_conditions;
  struct gnaw_slice choices;
};

/* ANSWER_UNKNOWN says nothing about the whole query, and leaves `solution` empty. */
enum solver_answer solve_by_repair(const struct repair_query *query, int64_t max_work,
                                   variable_assignment *solution);

#endif
