/* Ranks the branches and functions behind which the uncovered edges are. The ranking is greedy:
 * an edge counts only for the first that leads to it. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_BLOCKED_CODE_H
#define GNAW_CAMPAIGN_EXPLAIN_BLOCKED_CODE_H

#include "campaign/explain/control_flow.h"

constexpr size_t GNAW_MAX_BLOCKERS = 12;

/* A blocked branch, or a function that was never entered. */
struct gnaw_blocker {
  uint32_t block;        /* that has the branch's comparison, or the function's entry */
  uint32_t branch_block; /* differs from `block` only after the hook of a switch */
  uint32_t first_edge;   /* one of the first edges behind it */
  uint32_t blocked_edge_count;
  uint64_t case_count; /* that reached the branch */
};
typedef GNAW_VECTOR(struct gnaw_blocker) gnaw_blocker_list;

/* The coverage of one search, extended to the blocks that count no edge. */
struct gnaw_block_coverage {
  const struct gnaw_control_flow *graph;
  uint64_t *case_counts;           /* by edge */
  struct gnaw_block_state *states; /* by block */
  GNAW_VECTOR(uint32_t) covered_edges;
  GNAW_VECTOR(uint32_t) visited_blocks; /* those whose state is not zero */
  uint32_t traversal_number;
};

void gnaw_init_block_coverage(struct gnaw_block_coverage *coverage,
                              const struct gnaw_control_flow *graph);
void gnaw_free_block_coverage(struct gnaw_block_coverage *coverage);

/* Takes time in proportion to what the last search covered, and not to the program's size. */
void gnaw_clear_block_coverage(struct gnaw_block_coverage *coverage);

/* Returns whether `edge` was uncovered until now. `case_count` is not 0. */
bool gnaw_add_edge_cases(struct gnaw_block_coverage *coverage, uint32_t edge, uint64_t case_count);

/* Call one of these once, after adding the edges. Each finds at most GNAW_MAX_BLOCKERS. */
gnaw_blocker_list gnaw_rank_blocked_branches(struct gnaw_block_coverage *coverage);
gnaw_blocker_list gnaw_rank_uncalled_functions(struct gnaw_block_coverage *coverage);

/* Valid after a ranking. */
bool gnaw_is_block_executed(const struct gnaw_block_coverage *coverage, uint32_t block);

#endif
