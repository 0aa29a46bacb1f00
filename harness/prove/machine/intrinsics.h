/* The intrinsic functions of LLVM. */
#ifndef GNAW_PROVE_MACHINE_INTRINSICS_H
#define GNAW_PROVE_MACHINE_INTRINSICS_H

#include "prove/machine/builtin.h"

extern const struct builtin intrinsic_builtins[];

#endif
