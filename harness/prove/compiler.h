/* Compiles the user's sources with clang: to bitcode, and to a native test program. */
#ifndef GNAW_PROVE_COMPILER_H
#define GNAW_PROVE_COMPILER_H

#include "prove/config.h"

/* Fills `program`. For an LLVMFuzzerTestOneInput, it adds a source with a property of that name. */
void load_program(struct prove_config *config);

/* Builds the program on first use. Returns its path, or nullptr with the cause in `errors`. */
const char *get_native_program(const struct prove_config *config, const char **errors);

/* Runs `command` to its end, and returns its status. `output` includes its standard error. */
int run_and_capture(string_list command, const char **output);

#endif
