/* Repeats input-to-state replacement along an input. Each step satisfies one comparison, and the
 * next step looks at the comparisons that the program made after that one. */
#ifndef GNAW_SOLVER_INPUT_TO_STATE_CHAIN_H
#define GNAW_SOLVER_INPUT_TO_STATE_CHAIN_H

#include "solver/input_to_state.h"
#include "solver/site_state.h"

/* The owner sets `site_state`, and the `log` and `random` of `list`. */
struct gnaw_patch_chain {
  const struct gnaw_solver_sites *site_state;
  uint32_t remaining_steps; /* 0 when idle */
  uint32_t remaining_repairs;
  bool has_stepped;
  uint32_t draw, offset; /* the end of the last patch */
  uint32_t log_hash_count;
  uint32_t log_hashes[GNAW_MAX_CMP_SEQUENCE]; /* of each comparison, before that patch */
  struct gnaw_patch_list list;
};

/* The next execution must have a sequence log. */
void gnaw_start_patch_chain(struct gnaw_patch_chain *chain);

/* The log holds the comparisons of `trace`. The first step changes a draw in [first, end). Returns
 * false if no step is possible. */
bool gnaw_write_chain_input(struct gnaw_patch_chain *chain, const struct gnaw_trace *trace,
                            uint32_t first, uint32_t end, struct gnaw_byte_writer *out);

#endif
