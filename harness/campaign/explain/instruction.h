/* Decodes the length of an x86-64 instruction, and what the control-flow graph needs of it. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_INSTRUCTION_H
#define GNAW_CAMPAIGN_EXPLAIN_INSTRUCTION_H

#include "base/memory.h"

enum gnaw_instruction_kind : uint8_t {
  GNAW_OP_OTHER,
  GNAW_OP_CALL,
  GNAW_OP_JUMP,
  GNAW_OP_CONDITIONAL_JUMP,
  GNAW_OP_INDIRECT_CALL, /* `target` is the address of the pointer, or 0 */
  GNAW_OP_INDIRECT_JUMP, /* `target` is the address of the pointer or of a table, or 0 */
  GNAW_OP_RETURN,
  GNAW_OP_TRAP,
  GNAW_OP_LOAD_ADDRESS,     /* sets `register_number` to `target` */
  GNAW_OP_LOAD_TABLE_ENTRY, /* from the table at `target`, or else in `register_number` */
  GNAW_OP_WRITE_BYTE,       /* at `target` */
};

struct gnaw_instruction {
  uintptr_t address, target;
  uint8_t size, register_number;
  enum gnaw_instruction_kind kind;
};

/* `code` is at `address`. Returns false if it does not start with a whole, valid instruction. */
bool gnaw_decode_instruction(struct gnaw_slice code, uintptr_t address,
                             struct gnaw_instruction *instruction);

#endif
