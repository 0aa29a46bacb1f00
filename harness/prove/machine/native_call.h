/* Calls a function of a shared library on copies of the interpreter's objects. Only concolic
 * execution does this, since the result is known for one input alone. */
#ifndef GNAW_PROVE_MACHINE_NATIVE_CALL_H
#define GNAW_PROVE_MACHINE_NATIVE_CALL_H

#include "prove/bitcode/function_code.h"
#include "prove/machine/builtin.h"

constexpr size_t MAX_CALLBACK_ARGUMENTS = 6;

/* Interprets `function` to its end, and returns its result. */
typedef struct value callback_runner(object_id function,
                                     const struct value arguments[MAX_CALLBACK_ARGUMENTS]);

/* Frees the copies of the previous execution. */
void reset_native_calls(callback_runner *run_callback);

/* Abandons the path unless a loaded library has the function, with scalar arguments and result. */
void call_native_function(const struct instruction *instruction, const struct builtin_call *call);

#endif
