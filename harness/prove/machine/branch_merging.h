/* Runs both arms of a branch on the input, and selects between their results, so that the branch
 * does not split the path. This applies to arms that change only registers. */
#ifndef GNAW_PROVE_MACHINE_BRANCH_MERGING_H
#define GNAW_PROVE_MACHINE_BRANCH_MERGING_H

#include "prove/machine/call_stack.h"

/* Executes instructions until `top_frame` is the current frame again, and its next is `stop`. */
typedef void arm_runner(const struct instruction *stop);

void reset_branch_merging(void);

/* Returns whether it has advanced `top_frame` past both arms of `branch`. If not, nothing has
 * changed. The result depends on the path, but not on the input that takes it. */
bool merge_branch(const struct instruction *branch, struct value condition, arm_runner *run_arm);

/* Must precede each instruction that runs speculatively. */
void log_speculative_step(const struct instruction *instruction);

#endif
