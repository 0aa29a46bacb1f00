/* Executes a property that may call native code, which can crash or print. */
#ifndef GNAW_PROVE_GUARDED_EXECUTION_H
#define GNAW_PROVE_GUARDED_EXECUTION_H

#include "prove/machine/interpreter.h"

/* Loads the shared libraries that `compiler_flags` name, and installs the signal handlers. */
void prepare_native_calls(string_list compiler_flags);

/* As execute_property, with at most `max_work`. A crash abandons the path, and stdout and stderr
 * are discarded. */
void execute_with_guard(const struct program_property *property, const struct gnaw_input *input,
                        enum execution_mode mode, int64_t max_work);

#endif
