/* The edges of the user's code that the executions in MODE_COVERAGE have taken. */
#ifndef GNAW_PROVE_MACHINE_EDGE_COVERAGE_H
#define GNAW_PROVE_MACHINE_EDGE_COVERAGE_H

#include "prove/bitcode/function_code.h"

/* Returns the edge to jump->targets[target_index], or 0 outside the user's code. Targets with the
 * same destination have one edge. */
uint32_t get_edge(const struct instruction *jump, uint32_t target_index);

void cover_edge(uint32_t edge);
size_t count_covered_edges(void);

/* Whether `edge` is neither 0 nor covered. */
bool is_edge_blocked(uint32_t edge);

#endif
