/* Learns the libFuzzer flags that a raw target's LLVMFuzzerInitialize adds to its arguments. */
#ifndef GNAW_LIBFUZZER_INITIALIZER_FLAGS_H
#define GNAW_LIBFUZZER_INITIALIZER_FLAGS_H

#include "cli/options.h"

/* Runs the initializer once in a worker, and applies the flags that it added to `options`. A
 * failure of the initializer is left for the run to report. */
[[nodiscard]] bool gnaw_add_initializer_flags(struct gnaw_options *options,
                                              struct gnaw_error *error);

#endif
