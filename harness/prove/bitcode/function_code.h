/* Functions in the form that the interpreter runs: a flat array of register instructions. No LLVM
 * pass runs before this translation, since a pass may delete undefined behavior. */
#ifndef GNAW_PROVE_BITCODE_FUNCTION_CODE_H
#define GNAW_PROVE_BITCODE_FUNCTION_CODE_H

#include "prove/bitcode/program.h"

/* The index of a register, or the bitwise complement of the index of a constant. */
typedef int32_t operand_index;

enum opcode : uint8_t {
  /* These write `result`, which has `width` bits. */
  OPCODE_MOVE,
  OPCODE_BINARY, /* `operation`, with `flags` */
  OPCODE_RESIZE, /* `operation` is the kind of extension */
  OPCODE_SELECT,
  OPCODE_FLOAT,    /* as `original` says */
  OPCODE_ALLOCATE, /* operands: the element count, the element size and the alignment */
  OPCODE_LOAD,
  OPCODE_CALL, /* the callee is operands[0]; it writes `result_count` registers */
  /* These write no register. */
  OPCODE_STORE, /* operands: the value and the address */
  OPCODE_CHECK, /* undefined behavior unless operands[0] is 1 */
  OPCODE_JUMP,
  OPCODE_BRANCH, /* to targets[0] if operands[0] is 1, and otherwise to targets[1] */
  OPCODE_SWITCH, /* to targets[i + 1] if operands[0] equals list[i], and otherwise to targets[0] */
  OPCODE_RETURN,
  OPCODE_UNREACHABLE,
  OPCODE_UNSUPPORTED,
};

enum instruction_flags : uint8_t {
  FLAG_NEGATED = 1,
  FLAG_NO_SIGNED_WRAP = 2,
  FLAG_NO_UNSIGNED_WRAP = 4,
};

struct instruction {
  enum opcode opcode;
  enum operation operation;
  uint8_t width, flags, result_count;
  bool has_location; /* `original` is a line of the user's code */
  operand_index result, operands[3];
  uint32_t list_count, target_count;
  uint32_t first_edge;       /* numbers the targets of a branch in the user's code; otherwise 0 */
  const operand_index *list; /* arguments, return values or case values */
  uint32_t *targets;         /* instruction indices */
  LLVMValueRef original;
};

struct function_code {
  object_id function;
  GNAW_VECTOR(struct instruction) instructions;
  GNAW_VECTOR(struct value) constants;
  /* The first registers are the parameters. The mutable ones, which replace the local variables
   * whose address is not taken, follow up to `mutable_end`. One instruction writes each other. */
  operand_index mutable_end, register_count;
};

/* `function` must have a definition. */
const struct function_code *translate_function(object_id function);

#endif
