/* A function that the interpreter implements itself. */
#ifndef GNAW_PROVE_MACHINE_BUILTIN_H
#define GNAW_PROVE_MACHINE_BUILTIN_H

#include "prove/symbolic/value.h"

struct builtin_call {
  const char *name;
  const struct value *arguments;
  struct value *results; /* registers, which a function with no result must not write */
};

typedef void builtin_function(const struct builtin_call *call);

/* A table ends with a zeroed element. A name that ends in a dot is a prefix. */
struct builtin {
  const char *name;
  builtin_function *function;
};

#endif
