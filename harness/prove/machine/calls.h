/* Resolves the callee of a call, and passes the arguments. */
#ifndef GNAW_PROVE_MACHINE_CALLS_H
#define GNAW_PROVE_MACHINE_CALLS_H

#include "prove/machine/call_stack.h"

/* Pushes a frame for a call from outside the bitcode. Each of `arguments` has 64 bits. */
void enter_function(object_id function, const struct value *arguments, size_t argument_count);

/* Either pushes a frame, or runs a builtin or native function and writes its results. */
void execute_call(const struct instruction *instruction);

#endif
