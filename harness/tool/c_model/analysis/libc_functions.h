/* The effects of the C library's functions, and how they use their arguments. */
#ifndef GNAW_TOOL_C_MODEL_ANALYSIS_LIBC_FUNCTIONS_H
#define GNAW_TOOL_C_MODEL_ANALYSIS_LIBC_FUNCTIONS_H

#include "tool/c_model/body.h"

struct libc_function {
  const char *names;      /* patterns */
  const char *parameters; /* one letter for each; see libc_functions.c */
  unsigned effects;
};

/* Returns nullptr for an unknown name. */
const struct libc_function *find_libc_function(const char *name);

/* Likewise, but also considers the arguments if `call` is a call. */
const struct libc_function *find_called_libc_function(const struct c_node *call, const char *name);

/* Returns the usage flags of the parameter at `index`. */
unsigned get_libc_usage(const struct libc_function *function, size_t index);

/* Whether the words of `name` suggest files, processes or the network. */
bool suggests_io(const char *name);

#endif
