/* The functions of model/primitives.h that are not draws, and setjmp and longjmp. */
#ifndef GNAW_PROVE_MACHINE_SERVICES_H
#define GNAW_PROVE_MACHINE_SERVICES_H

#include "prove/machine/builtin.h"

extern const struct builtin service_builtins[];

#endif
