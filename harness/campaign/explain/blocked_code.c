#include "campaign/explain/blocked_code.h"

#include "base/random.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

constexpr int MAX_CHECK_DEPTH = 3; /* in blocks */

struct gnaw_block_state {
  uint32_t traversal_number;
  /* Of a reached block: the block whose comparison its branch tests, and the last block that counts
   * an edge on every path to it, or GNAW_NOT_IN_GRAPH. */
  uint32_t condition_block, counting_block;
  bool is_visited;
  bool is_reached;  /* from a covered edge, on a path with no uncovered edge */
  bool is_executed; /* such a path also leads from it to a covered edge or an exit */
  bool is_target;   /* of a blocked branch, for which alone it counts */
  bool is_claimed;  /* by a blocker that ranks higher */
};

typedef GNAW_VECTOR(uint32_t) block_list;

/* A blocker, with the unexecuted blocks to which it leads directly. */
struct blocker_candidate {
  struct gnaw_blocker blocker;
  block_list targets;
};
typedef GNAW_VECTOR(struct blocker_candidate) candidate_list;

void gnaw_init_block_coverage(struct gnaw_block_coverage *coverage,
                              const struct gnaw_control_flow *graph) {
  *coverage = (struct gnaw_block_coverage){
      .graph = graph,
      .case_counts = gnaw_allocate(graph->edges.edge_count, sizeof *coverage->case_counts),
      .states = gnaw_allocate(graph->blocks.count, sizeof *coverage->states)};
}

void gnaw_free_block_coverage(struct gnaw_block_coverage *coverage) {
  free(coverage->case_counts);
  free(coverage->states);
  free(coverage->covered_edges.items);
  free(coverage->visited_blocks.items);
}

void gnaw_clear_block_coverage(struct gnaw_block_coverage *coverage) {
  for (size_t i = 0; i < coverage->covered_edges.count; i++)
    coverage->case_counts[coverage->covered_edges.items[i]] = 0;
  for (size_t i = 0; i < coverage->visited_blocks.count; i++)
    coverage->states[coverage->visited_blocks.items[i]] = (struct gnaw_block_state){};
  coverage->covered_edges.count = coverage->visited_blocks.count = coverage->traversal_number = 0;
}

bool gnaw_add_edge_cases(struct gnaw_block_coverage *coverage, uint32_t edge, uint64_t case_count) {
  bool is_new = coverage->case_counts[edge] == 0;
  if (is_new) GNAW_PUSH(&coverage->covered_edges, edge);
  coverage->case_counts[edge] += case_count;
  return is_new;
}

bool gnaw_is_block_executed(const struct gnaw_block_coverage *coverage, uint32_t block) {
  return block != GNAW_NOT_IN_GRAPH && coverage->states[block].is_executed;
}

static struct gnaw_block_state *visit_block(struct gnaw_block_coverage *coverage, uint32_t block) {
  struct gnaw_block_state *state = &coverage->states[block];
  if (!state->is_visited) GNAW_PUSH(&coverage->visited_blocks, block);
  state->is_visited = true;
  return state;
}

static uint64_t get_edge_cases(const struct gnaw_block_coverage *coverage, uint32_t block) {
  uint32_t edge = block == GNAW_NOT_IN_GRAPH ? block : coverage->graph->blocks.items[block].edge;
  return edge == GNAW_NOT_IN_GRAPH ? 0 : coverage->case_counts[edge];
}

/* Adds the entry and the covered blocks of each function that has a covered edge. */
static void reach_covered_blocks(struct gnaw_block_coverage *coverage, block_list *reached) {
  const struct gnaw_control_flow *graph = coverage->graph;
  for (size_t i = 0; i < coverage->covered_edges.count; i++) {
    uint32_t index = graph->edge_functions[coverage->covered_edges.items[i]];
    if (index == GNAW_NOT_IN_GRAPH) continue;
    const struct gnaw_graph_function *function = &graph->functions.items[index];
    uint32_t entry = function->first_block;
    if (coverage->states[entry].is_reached) continue;
    for (uint32_t block = entry; block < entry + function->block_count; block++) {
      if (block != entry && get_edge_cases(coverage, block) == 0) continue;
      struct gnaw_block_state *state = visit_block(coverage, block);
      state->is_reached = true;
      state->is_executed = get_edge_cases(coverage, block) > 0;
      state->condition_block = state->counting_block = block;
      GNAW_PUSH(reached, block);
    }
  }
}

/* A switch becomes several branches after one call of its hook. */
static void reach_successors(struct gnaw_block_coverage *coverage, uint32_t index,
                             block_list *reached) {
  const struct gnaw_basic_block *blocks = coverage->graph->blocks.items;
  const struct gnaw_block_state *from = &coverage->states[index];
  for (uint32_t i = 0; i < blocks[index].successor_count; i++) {
    uint32_t next = gnaw_get_block_link(coverage->graph, &blocks[index], i);
    if (next == GNAW_NOT_IN_GRAPH || blocks[next].edge != GNAW_NOT_IN_GRAPH ||
        blocks[next].function != blocks[index].function)
      continue;
    struct gnaw_block_state *state = visit_block(coverage, next);
    if (state->is_reached) {
      if (state->counting_block == from->counting_block ||
          state->counting_block == GNAW_NOT_IN_GRAPH)
        continue;
      state->counting_block = GNAW_NOT_IN_GRAPH;
      GNAW_PUSH(reached, next);
      continue;
    }
    bool continues_switch = blocks[from->condition_block].has_switch && !blocks[next].has_call;
    state->is_reached = true;
    state->condition_block = continues_switch ? from->condition_block : next;
    state->counting_block = from->counting_block;
    GNAW_PUSH(reached, next);
  }
}

static bool has_executed_successor(const struct gnaw_block_coverage *coverage,
                                   const struct gnaw_basic_block *block) {
  for (uint32_t i = 0; i < block->successor_count; i++)
    if (gnaw_is_block_executed(coverage, gnaw_get_block_link(coverage->graph, block, i)))
      return true;
  return block->is_exit;
}

/* Returns the reached blocks. clang counts no edge in a block whose coverage follows from that of
 * its neighbors, and neither compiler does in the blocks that it adds late. */
static block_list infer_executed_blocks(struct gnaw_block_coverage *coverage) {
  const struct gnaw_basic_block *blocks = coverage->graph->blocks.items;
  block_list reached = {};
  reach_covered_blocks(coverage, &reached);
  for (size_t i = 0; i < reached.count; i++) reach_successors(coverage, reached.items[i], &reached);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (size_t i = reached.count; i-- > 0;) {
      struct gnaw_block_state *state = &coverage->states[reached.items[i]];
      const struct gnaw_basic_block *block = &blocks[reached.items[i]];
      if (!state->is_executed && block->edge == GNAW_NOT_IN_GRAPH &&
          has_executed_successor(coverage, block))
        has_changed = state->is_executed = true;
    }
  }
  return reached;
}

static bool is_blocked(const struct gnaw_block_coverage *coverage, uint32_t block) {
  return block != GNAW_NOT_IN_GRAPH && !coverage->states[block].is_executed &&
         !coverage->states[block].is_claimed &&
         !coverage->graph->blocks.items[block].is_failure_path;
}

/* Returns whether this is the current traversal's first visit of `block`. */
static bool mark_traversed(struct gnaw_block_coverage *coverage, uint32_t block) {
  struct gnaw_block_state *state = visit_block(coverage, block);
  bool is_new = state->traversal_number != coverage->traversal_number;
  state->traversal_number = coverage->traversal_number;
  return is_new;
}

/* Counts the unclaimed edges behind `candidate`, and leaves their blocks in `queue`. */
static void count_blocked_edges(struct gnaw_block_coverage *coverage,
                                struct blocker_candidate *candidate, block_list *queue) {
  const struct gnaw_control_flow *graph = coverage->graph;
  coverage->traversal_number++;
  queue->count = candidate->blocker.blocked_edge_count = 0;
  for (size_t i = 0; i < candidate->targets.count; i++) {
    uint32_t target = candidate->targets.items[i];
    if (is_blocked(coverage, target) && mark_traversed(coverage, target)) GNAW_PUSH(queue, target);
  }
  for (size_t i = 0; i < queue->count; i++) {
    const struct gnaw_basic_block *block = &graph->blocks.items[queue->items[i]];
    if (block->edge != GNAW_NOT_IN_GRAPH && candidate->blocker.blocked_edge_count++ == 0)
      candidate->blocker.first_edge = block->edge;
    for (uint32_t k = 0; k < block->link_count; k++) {
      uint32_t next = gnaw_get_block_link(graph, block, k);
      if (is_blocked(coverage, next) && !coverage->states[next].is_target &&
          mark_traversed(coverage, next))
        GNAW_PUSH(queue, next);
    }
  }
}

static bool ranks_higher(const struct gnaw_blocker *a, const struct gnaw_blocker *b) {
  if (a->blocked_edge_count != b->blocked_edge_count)
    return a->blocked_edge_count > b->blocked_edge_count;
  return a->case_count != b->case_count ? a->case_count > b->case_count : a->block < b->block;
}

/* A count only falls when edges are claimed, so only the leading candidate is counted again. */
static gnaw_blocker_list rank_candidates(struct gnaw_block_coverage *coverage,
                                         candidate_list *candidates) {
  gnaw_blocker_list ranking = {};
  block_list queue = {};
  for (size_t i = 0; i < candidates->count; i++)
    count_blocked_edges(coverage, &candidates->items[i], &queue);
  while (candidates->count > 0 && ranking.count < GNAW_MAX_BLOCKERS) {
    struct blocker_candidate *best = candidates->items;
    for (size_t i = 1; i < candidates->count; i++)
      if (ranks_higher(&candidates->items[i].blocker, &best->blocker)) best = &candidates->items[i];
    uint32_t earlier_count = best->blocker.blocked_edge_count;
    if (earlier_count == 0) break;
    count_blocked_edges(coverage, best, &queue);
    if (best->blocker.blocked_edge_count < earlier_count) continue;
    GNAW_PUSH(&ranking, best->blocker);
    best->blocker.blocked_edge_count = 0;
    for (size_t i = 0; i < queue.count; i++) coverage->states[queue.items[i]].is_claimed = true;
  }
  for (size_t i = 0; i < candidates->count; i++) free(candidates->items[i].targets.items);
  free(candidates->items);
  free(queue.items);
  return ranking;
}

/* Returns the cases that entered the function of block `index`. */
static uint64_t count_entering_cases(const struct gnaw_block_coverage *coverage, uint32_t index) {
  const struct gnaw_control_flow *graph = coverage->graph;
  const struct gnaw_graph_function *function =
      &graph->functions.items[graph->blocks.items[index].function];
  uint64_t count = 0;
  for (uint32_t i = 0; i < function->block_count; i++)
    count = GNAW_MAX(count, get_edge_cases(coverage, function->first_block + i));
  return count;
}

/* Exact if `index` counts an edge. Otherwise the edge before it and the sum of those after it are
 * both estimates from above. */
static uint64_t count_reaching_cases(struct gnaw_block_coverage *coverage, uint32_t index,
                                     block_list *queue) {
  const struct gnaw_control_flow *graph = coverage->graph;
  uint64_t before = get_edge_cases(coverage, coverage->states[index].counting_block), after = 0;
  if (before == 0) before = count_entering_cases(coverage, index);
  coverage->traversal_number++;
  queue->count = 0;
  GNAW_PUSH(queue, index);
  for (size_t i = 0; i < queue->count; i++) {
    const struct gnaw_basic_block *block = &graph->blocks.items[queue->items[i]];
    after += get_edge_cases(coverage, queue->items[i]);
    for (uint32_t k = 0; k < block->successor_count && block->edge == GNAW_NOT_IN_GRAPH; k++) {
      uint32_t next = gnaw_get_block_link(graph, block, k);
      if (gnaw_is_block_executed(coverage, next) && mark_traversed(coverage, next))
        GNAW_PUSH(queue, next);
    }
  }
  return after > 0 ? GNAW_MIN(before, after) : before;
}

/* A check macro branches on its operands' types, in inline code that has the user's line. Such a
 * branch leads to the end of the check without passing its beginning. */
static bool is_inside_check(const struct gnaw_control_flow *graph,
                            const struct gnaw_basic_block *block, int depth) {
  for (uint32_t i = 0; i < block->successor_count && block->successor_count <= 2 && depth > 0;
       i++) {
    uint32_t index = gnaw_get_block_link(graph, block, i);
    if (index == GNAW_NOT_IN_GRAPH) continue;
    const struct gnaw_basic_block *next = &graph->blocks.items[index];
    if (next->ends_check || (!next->begins_check && next->link_count == next->successor_count &&
                             is_inside_check(graph, next, depth - 1)))
      return true;
  }
  return false;
}

gnaw_blocker_list gnaw_rank_blocked_branches(struct gnaw_block_coverage *coverage) {
  const struct gnaw_control_flow *graph = coverage->graph;
  block_list reached = infer_executed_blocks(coverage), queue = {};
  candidate_list candidates = {};
  struct gnaw_hash_map numbers = {}; /* from a condition block to its candidate's index, plus 1 */
  for (size_t i = 0; i < reached.count; i++) {
    const struct gnaw_basic_block *block = &graph->blocks.items[reached.items[i]];
    const struct gnaw_block_state *state = &coverage->states[reached.items[i]];
    /* With no executed successor, a call in the block did not return. */
    if (!block->is_branch || !state->is_executed || !has_executed_successor(coverage, block))
      continue;
    uint64_t key = gnaw_mix_bits(state->condition_block);
    for (uint32_t k = 0; k < block->successor_count; k++) {
      uint32_t target = gnaw_get_block_link(graph, block, k);
      if (!is_blocked(coverage, target) || is_inside_check(graph, block, MAX_CHECK_DEPTH)) continue;
      if (!gnaw_get_map_value(&numbers, key)) {
        struct gnaw_blocker blocker = {
            .block = state->condition_block,
            .branch_block = reached.items[i],
            .case_count = count_reaching_cases(coverage, state->condition_block, &queue)};
        GNAW_PUSH(&candidates, (struct blocker_candidate){.blocker = blocker});
        gnaw_set_map_value(&numbers, key, candidates.count);
      }
      block_list *targets = &candidates.items[gnaw_get_map_value(&numbers, key) - 1].targets;
      GNAW_PUSH(targets, target);
      visit_block(coverage, target)->is_target = true;
    }
  }
  gnaw_free_hash_map(&numbers);
  free(reached.items);
  free(queue.items);
  return rank_candidates(coverage, &candidates);
}

/* gnaw, libFuzzer or the C++ runtime calls these, and not from a case. */
static bool is_entry_point(const char *name) {
  return strstr(name, "gnaw_") || gnaw_has_prefix(name, "LLVMFuzzer") ||
         gnaw_has_prefix(name, "_GLOBAL__") || gnaw_has_prefix(name, "__cxx_") ||
         strcmp(name, "main") == 0;
}

gnaw_blocker_list gnaw_rank_uncalled_functions(struct gnaw_block_coverage *coverage) {
  free(infer_executed_blocks(coverage).items);
  candidate_list candidates = {};
  for (size_t i = 0; i < coverage->graph->functions.count; i++) {
    const struct gnaw_graph_function *function = &coverage->graph->functions.items[i];
    if (function->is_called || coverage->states[function->first_block].is_reached ||
        is_entry_point(function->symbol->name) || strstr(function->symbol->name, ".cold"))
      continue;
    struct blocker_candidate candidate = {.blocker.block = function->first_block};
    GNAW_PUSH(&candidate.targets, function->first_block);
    GNAW_PUSH(&candidates, candidate);
  }
  return rank_candidates(coverage, &candidates);
}
