#include "prove/machine/interpreter.h"

#include "prove/machine/arithmetic.h"
#include "prove/machine/branch_merging.h"
#include "prove/machine/calls.h"
#include "prove/machine/draws.h"
#include "prove/machine/edge_coverage.h"
#include "prove/machine/floating_point.h"
#include "prove/machine/memory_access.h"
#include "prove/machine/native_call.h"
#include "prove/symbolic/work.h"

constexpr int64_t WORK_PER_INSTRUCTION = 20;
constexpr int64_t WORK_PER_SYMBOLIC_OPERATION = 150;
constexpr int64_t WORK_PER_PATH = 5000;
constexpr uint64_t MAX_PATH_INSTRUCTIONS = 100'000'000;

static uint64_t instruction_count;

static void run_until(const struct instruction *stop);

bool is_path_out_of_work(void) { return path.status == PATH_ABANDONED && remaining_work < 0; }

static void check_limits(void) {
  if (remaining_work < 0) end_path(PATH_ABANDONED, "the budget of --time is exhausted");
  if (instruction_count > MAX_PATH_INSTRUCTIONS)
    end_path(PATH_ABANDONED, "a path runs more than 100 million instructions");
  if (is_term_limit_reached()) end_path(PATH_ABANDONED, "the formulas are too large");
}

static void take_jump(const struct instruction *jump, uint32_t target_index) {
  if (path.mode == MODE_COVERAGE && jump->first_edge) cover_edge(get_edge(jump, target_index));
  top_frame->next = top_frame->code->instructions.items + jump->targets[target_index];
}

static void execute_branch(const struct instruction *branch, struct value condition) {
  if (condition.term && merge_branch(branch, condition, run_until)) return;
  if (condition.term || condition.undefined_mask)
    decide_branch(condition, get_edge(branch, condition.bits != 0));
  take_jump(branch, !condition.bits);
}

/* Returns whether `value` selects the destination of jump->targets[target_index]. */
static struct value test_switch_target(const struct instruction *jump, struct value value,
                                       uint32_t target_index) {
  const bool is_default = jump->targets[target_index] == jump->targets[0];
  struct value is_listed = make_value(0, 1);
  for (uint32_t i = 0; i < jump->list_count; i++)
    if ((jump->targets[i + 1] == jump->targets[target_index]) != is_default)
      is_listed =
          combine_values(OP_OR, is_listed,
                         combine_values(OP_EQUAL, value, read_operand(top_frame, jump->list[i])));
  remaining_work -= WORK_PER_SYMBOLIC_OPERATION;
  return is_default ? negate_value(is_listed) : is_listed;
}

static void execute_switch(const struct instruction *jump, struct value value) {
  require_defined(value);
  if (value.object) require_number(value);
  uint32_t taken = jump->list_count;
  while (taken > 0 && read_operand(top_frame, jump->list[taken - 1]).bits != value.bits) taken--;
  if (value.term && path.mode == MODE_PROOF) {
    for (uint32_t i = 0; !decide_branch(test_switch_target(jump, value, i), 0);) i++;
  } else if (value.term) {
    for (uint32_t i = 0; i < jump->target_count; i++)
      if (jump->targets[i] != jump->targets[taken] && is_edge_blocked(get_edge(jump, i)))
        decide_branch(test_switch_target(jump, value, i), get_edge(jump, i));
    decide_branch(test_switch_target(jump, value, taken), 0);
  }
  take_jump(jump, taken);
}

static void execute_return(const struct instruction *instruction) {
  const struct call_frame *callee = top_frame;
  pop_frame();
  if (callee->outside_result) {
    if (instruction->list_count > 0)
      *callee->outside_result = read_operand(callee, *instruction->list);
    return;
  }
  const struct instruction *call = top_frame->next - 1;
  for (operand_index i = 0; i < call->result_count; i++)
    top_frame->registers[call->result + i] = read_operand(callee, instruction->list[i]);
}

static struct value allocate_variable(struct value count, uint64_t size, uint64_t alignment) {
  require_number(count);
  if (__builtin_mul_overflow(concretize_value(count), size, &size)) size = UINT64_MAX;
  return make_pointer(allocate_local(size, alignment), 0);
}

[[noreturn]] static void reject_instruction(const struct instruction *instruction) {
  cancel_any_speculation();
  char *printed = LLVMPrintValueToString(instruction->original), text[80];
  const char *assignment = strstr(printed, " = "), *metadata = strstr(printed, ", !");
  if (metadata) printed[metadata - printed] = '\0';
  g_strlcpy(text, assignment ? assignment + 3 : printed, sizeof text);
  LLVMDisposeMessage(printed);
  end_path(PATH_ABANDONED, "no model for the instruction '%s'", g_strstrip(text));
}

static void execute_binary(const struct instruction *instruction, const struct value *a,
                           const struct value *b, struct value *result) {
  const enum operation operation = instruction->operation;
  const bool is_plain =
      !(a->term | b->term | a->object | b->object) && !(a->undefined_mask | b->undefined_mask) &&
      instruction->flags <= FLAG_NEGATED && (operation < OP_UDIV || operation > OP_ASHR);
  if (is_plain) {
    *result =
        make_value(evaluate_operation(operation, a->width, a->bits, b->bits) ^ instruction->flags,
                   instruction->width);
    return;
  }
  if (a->term | b->term) remaining_work -= WORK_PER_SYMBOLIC_OPERATION;
  *result = compute_binary(operation, instruction->flags, *a, *b);
}

#define OPERAND(index) (*locate_operand(top_frame, instruction->operands[index]))

[[gnu::always_inline]] static inline void
execute_instruction(const struct instruction *instruction) {
  struct value *result = top_frame->registers + instruction->result;
  switch (instruction->opcode) {
  case OPCODE_MOVE: *result = OPERAND(0); break;
  case OPCODE_BINARY: execute_binary(instruction, &OPERAND(0), &OPERAND(1), result); break;
  case OPCODE_RESIZE:
    *result = compute_resize(instruction->operation, OPERAND(0), instruction->width);
    break;
  case OPCODE_SELECT: *result = compute_select(OPERAND(0), OPERAND(1), OPERAND(2)); break;
  case OPCODE_FLOAT:
    *result = compute_float(instruction->original, instruction->width, OPERAND(0), OPERAND(1));
    break;
  case OPCODE_ALLOCATE:
    *result = allocate_variable(OPERAND(0), (uint64_t)OPERAND(1).bits, (uint64_t)OPERAND(2).bits);
    break;
  case OPCODE_LOAD: *result = load_value(OPERAND(0), instruction->width); break;
  case OPCODE_STORE: store_value(OPERAND(1), OPERAND(0)); break;
  case OPCODE_CHECK: check_condition(OPERAND(0), "undefined behavior"); break;
  case OPCODE_JUMP: take_jump(instruction, 0); break;
  case OPCODE_BRANCH: execute_branch(instruction, OPERAND(0)); break;
  case OPCODE_SWITCH: execute_switch(instruction, OPERAND(0)); break;
  case OPCODE_CALL: execute_call(instruction); break;
  case OPCODE_RETURN: execute_return(instruction); break;
  case OPCODE_UNREACHABLE: end_path(PATH_FAILED, "unreachable code is reached");
  case OPCODE_UNSUPPORTED: reject_instruction(instruction);
  }
}

/* Runs until the current frame is at `stop`, or has returned. */
static void run_until(const struct instruction *stop) {
  const struct call_frame *frame = top_frame;
  while (top_frame > frame || (top_frame == frame && frame->next != stop)) {
    const struct instruction *instruction = top_frame->next++;
    if (instruction->has_location) path.source = instruction->original;
    remaining_work -= WORK_PER_INSTRUCTION;
    if (++instruction_count % 256 == 0) check_limits();
    if (speculation.cancel) {
      if (top_frame == frame && instruction->opcode == OPCODE_RETURN) cancel_any_speculation();
      log_speculative_step(instruction);
    }
    execute_instruction(instruction);
  }
}

static struct value run_function(object_id function, const struct value *arguments,
                                 size_t argument_count) {
  const struct call_frame *caller = top_frame;
  const struct instruction *continuation = caller->next;
  struct value result = make_value(0, 64);
  enter_function(function, arguments, argument_count);
  top_frame->outside_result = &result;
  run_until(nullptr);
  if (top_frame != caller || caller->next != continuation)
    end_path(PATH_ABANDONED, "no model for a longjmp through native code");
  return result;
}

static struct value run_callback(object_id function,
                                 const struct value arguments[MAX_CALLBACK_ARGUMENTS]) {
  return run_function(function, arguments, MAX_CALLBACK_ARGUMENTS);
}

void execute_property(const struct program_property *property, const struct gnaw_input *input,
                      enum execution_mode mode) {
  start_path(mode);
  start_draws(input);
  reset_objects();
  reset_call_stack();
  reset_branch_merging();
  reset_native_calls(run_callback);
  instruction_count = 0;
  remaining_work -= WORK_PER_PATH;
  if (_setjmp(path.exit) != 0) return;
  FOR_EACH(constructor, program.constructors) run_function(*constructor, nullptr, 0);
  run_function(property->registration, nullptr, 0);
  run_function(find_defined_function("gnaw_prove_run_case"), nullptr, 0);
}
