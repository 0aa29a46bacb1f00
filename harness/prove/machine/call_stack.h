/* The frames of the interpreted program, with their registers and their local objects. */
#ifndef GNAW_PROVE_MACHINE_CALL_STACK_H
#define GNAW_PROVE_MACHINE_CALL_STACK_H

#include "prove/bitcode/function_code.h"

struct call_frame {
  const struct function_code *code;
  const struct instruction *next;
  struct value *registers;
  size_t first_local;
  uint64_t serial_number;
  object_id variadic_arguments;
  struct value *outside_result; /* nullptr if the bitcode has made the call */
};

/* The innermost frame. Below the first call, its `code` is nullptr. */
extern struct call_frame *top_frame;

static inline const struct value *locate_operand(const struct call_frame *frame,
                                                 operand_index operand) {
  return operand >= 0 ? &frame->registers[operand] : &frame->code->constants.items[~operand];
}

static inline struct value read_operand(const struct call_frame *frame, operand_index operand) {
  return *locate_operand(frame, operand);
}

void reset_call_stack(void);

/* The caller writes the parameters to the first registers of `top_frame`. */
void push_frame(const struct function_code *code);
void pop_frame(void);

object_id allocate_local(uint64_t size, uint64_t alignment);
size_t count_locals(void);
void release_locals(size_t remaining_count);

/* setjmp and longjmp. The first returns the token that the second takes. The call that saved the
 * token is the instruction before top_frame->next after both. */
uint64_t save_continuation(void);
void resume_continuation(uint64_t token);

#endif
