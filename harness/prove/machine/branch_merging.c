#include "prove/machine/branch_merging.h"

#include "base/hash_map.h"
#include "base/random.h"
#include "prove/machine/edge_coverage.h"
#include "prove/machine/path.h"

constexpr size_t MAX_SPECULATIVE_STEPS = 2000;
constexpr unsigned MAX_NESTED_MERGES = 12;

struct register_state {
  struct value *target;
  struct value value;
};

/* `undo_log` has the values before each speculative write; `arm_results` those at an arm's end. */
static GNAW_VECTOR(struct register_state) undo_log, arm_results;
static struct gnaw_hash_map unmergeable_branches;
static size_t step_count;
static unsigned merge_depth;

void reset_branch_merging(void) { gnaw_clear_hash_map(&unmergeable_branches); }

static void log_register(struct value *target) {
  GNAW_PUSH(&undo_log, (struct register_state){target, *target});
}

void log_speculative_step(const struct instruction *instruction) {
  if (++step_count > MAX_SPECULATIVE_STEPS) cancel_any_speculation();
  for (operand_index i = 0; i < instruction->result_count; i++)
    log_register(&top_frame->registers[instruction->result + i]);
}

static void undo_writes(size_t remaining_count) {
  while (undo_log.count > remaining_count) {
    const struct register_state *entry = &undo_log.items[--undo_log.count];
    *entry->target = entry->value;
  }
}

/* Returns the first instruction that no jump from `branch` on skips. Clang lays out a statement so
 * that its arms meet there. Arms that do not are cancelled, so this affects only speed. */
static const struct instruction *find_join(const struct instruction *branch) {
  const struct instruction *first = top_frame->code->instructions.items, *join = branch + 1;
  for (const struct instruction *next = branch; next < join; next++) {
    if (next->opcode >= OPCODE_RETURN || next - branch > (ptrdiff_t)MAX_SPECULATIVE_STEPS)
      return nullptr;
    for (uint32_t i = 0; i < next->target_count; i++)
      join = GNAW_MAX(join, first + next->targets[i]);
  }
  return join;
}

static const struct register_state *find_result(size_t first, size_t end,
                                                const struct value *target) {
  for (size_t i = first; i < end; i++)
    if (arm_results.items[i].target == target) return &arm_results.items[i];
  return nullptr;
}

/* Appends what the arm wrote in this frame to `arm_results`, and undoes it. */
static void run_speculative_arm(uint32_t start, const struct instruction *join, struct value guard,
                                arm_runner *run_arm) {
  const size_t log_start = undo_log.count;
  const struct value outer_guard = speculation.guard;
  speculation.guard = combine_values(OP_AND, outer_guard, guard);
  top_frame->next = top_frame->code->instructions.items + start;
  run_arm(join);
  speculation.guard = outer_guard;
  const size_t first_result = arm_results.count;
  for (size_t i = log_start; i < undo_log.count; i++) {
    struct value *target = undo_log.items[i].target;
    if (target < top_frame->registers + top_frame->code->register_count &&
        !find_result(first_result, arm_results.count, target))
      GNAW_PUSH(&arm_results, (struct register_state){target, *target});
  }
  undo_writes(log_start);
}

/* At least one state is not nullptr. A temporary of an arm is not used after the join. */
static void merge_register(struct value condition, const struct register_state *if_true,
                           const struct register_state *if_false) {
  const struct register_state *written = if_true ? if_true : if_false;
  struct value *target = written->target;
  const bool is_mutable = target < top_frame->registers + top_frame->code->mutable_end;
  log_register(target);
  if (!is_mutable)
    *target = make_undefined_value(written->value.width);
  else if (!merge_values(condition, if_true ? if_true->value : *target,
                         if_false ? if_false->value : *target, target))
    cancel_any_speculation();
}

static void merge_arms(const struct instruction *branch, const struct instruction *join,
                       struct value condition, arm_runner *run_arm) {
  if (++merge_depth > MAX_NESTED_MERGES) cancel_any_speculation();
  const size_t first = arm_results.count;
  run_speculative_arm(branch->targets[0], join, condition, run_arm);
  const size_t middle = arm_results.count;
  run_speculative_arm(branch->targets[1], join, negate_value(condition), run_arm);
  for (size_t i = first; i < arm_results.count; i++) {
    const struct register_state *result = &arm_results.items[i];
    if (i < middle)
      merge_register(condition, result, find_result(middle, arm_results.count, result->target));
    else if (!find_result(first, middle, result->target))
      merge_register(condition, nullptr, result);
  }
  arm_results.count = first;
  merge_depth--;
}

/* Returns false if the speculation was cancelled. */
static bool speculate_arms(const struct instruction *branch, const struct instruction *join,
                           struct value condition, arm_runner *run_arm) {
  jmp_buf cancel;
  undo_log.count = arm_results.count = step_count = merge_depth = 0;
  if (_setjmp(cancel) != 0) return false;
  speculation = (struct speculation){.guard = make_value(1, 1), .cancel = &cancel};
  merge_arms(branch, join, condition, run_arm);
  speculation.cancel = nullptr;
  return true;
}

bool merge_branch(const struct instruction *branch, struct value condition, arm_runner *run_arm) {
  const uint64_t key = gnaw_mix_bits((uintptr_t)branch);
  if (condition.undefined_mask || gnaw_get_map_value(&unmergeable_branches, key)) return false;
  if (path.mode == MODE_CONCOLIC &&
      (is_edge_blocked(get_edge(branch, 0)) || is_edge_blocked(get_edge(branch, 1))))
    return false;
  const struct instruction *join = find_join(branch);
  if (!join) return false;
  if (speculation.cancel) {
    merge_arms(branch, join, condition, run_arm);
    return true;
  }
  struct call_frame *frame = top_frame;
  LLVMValueRef source = path.source;
  const bool is_merged = speculate_arms(branch, join, condition, run_arm);
  if (!is_merged) {
    undo_writes(0);
    top_frame = frame;
    path.source = source;
    gnaw_set_map_value(&unmergeable_branches, key, 1);
  }
  finish_speculation(is_merged);
  return is_merged;
}
