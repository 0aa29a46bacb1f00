/* Arithmetic on floats and doubles. It is concrete: each value of an operand has its own path. */
#ifndef GNAW_PROVE_MACHINE_FLOATING_POINT_H
#define GNAW_PROVE_MACHINE_FLOATING_POINT_H

#include "prove/machine/path.h"

/* Evaluates the LLVM `instruction`, whose result has `width` bits. It may ignore `b`. */
struct value compute_float(LLVMValueRef instruction, unsigned width, struct value a,
                           struct value b);

#endif
