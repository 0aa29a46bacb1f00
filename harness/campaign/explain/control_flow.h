/* The control-flow graph of the instrumented functions, recovered from their x86-64 machine code.
 * An edge is a coverage counter: an inline 8-bit counter, or a call of the trace-pc hook. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_CONTROL_FLOW_H
#define GNAW_CAMPAIGN_EXPLAIN_CONTROL_FLOW_H

#include "campaign/explain/code_symbols.h"
#include "observers/observers.h"

#ifdef __x86_64__
constexpr bool GNAW_CAN_DECODE_MACHINE_CODE = true;
#else
constexpr bool GNAW_CAN_DECODE_MACHINE_CODE = false;
#endif

constexpr uint32_t GNAW_NOT_IN_GRAPH = UINT32_MAX;

struct gnaw_basic_block {
  uintptr_t start, last_instruction, end;
  const char *compared_literal; /* passed to a call whose result the block may test, or nullptr */
  uint32_t function;
  uint32_t edge; /* that its first instruction counts, or GNAW_NOT_IN_GRAPH */
  /* Its links are the successors, and then the entries of the functions that it refers to. */
  uint32_t first_link, successor_count, link_count;
  bool is_branch, has_call, has_comparison, has_switch, begins_check, ends_check;
  bool is_exit;         /* control may go from it to code outside the graph */
  bool is_failure_path; /* it can only report a failure, or trap */
};

struct gnaw_graph_function {
  const struct gnaw_code_symbol *symbol;
  uint32_t first_block, block_count;
  bool is_called; /* directly, by another function of the graph */
};

struct gnaw_control_flow {
  struct gnaw_code_symbols symbols;
  GNAW_VECTOR(struct gnaw_graph_function) functions;
  GNAW_VECTOR(struct gnaw_basic_block) blocks; /* by address */
  GNAW_VECTOR(uintptr_t) links;                /* block indices, or GNAW_NOT_IN_GRAPH */
  struct gnaw_edge_observer edges;
  uint32_t *edge_functions; /* by edge: the function that counts it, or GNAW_NOT_IN_GRAPH */
  bool has_comparisons;
};

/* Also makes the trace-pc hook count into `edges`, until gnaw_free_control_flow. On another
 * architecture the graph is empty. */
struct gnaw_control_flow *gnaw_create_control_flow(void);
void gnaw_free_control_flow(struct gnaw_control_flow *graph);

static inline uint32_t gnaw_get_block_link(const struct gnaw_control_flow *graph,
                                           const struct gnaw_basic_block *block, uint32_t index) {
  return (uint32_t)graph->links.items[block->first_link + index];
}

#endif
