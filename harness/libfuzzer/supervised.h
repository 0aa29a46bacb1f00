/* Runs libFuzzer inside a worker. The supervisor keeps the budget and handles every crash. */
#ifndef GNAW_LIBFUZZER_SUPERVISED_H
#define GNAW_LIBFUZZER_SUPERVISED_H

#include "cli/exit_code.h"
#include "cli/options.h"

enum gnaw_exit_code gnaw_run_supervised_fuzzer(struct gnaw_options *options);

/* Called as libFuzzer asks for a mutation, which means that it has loaded its corpus. */
void gnaw_end_supervised_loading(void);

#endif
