/* Does what the flags ask, in the test program and in a supervised fuzz program. */
#ifndef GNAW_CLI_DISPATCH_H
#define GNAW_CLI_DISPATCH_H

#include "campaign/session_config.h"
#include "cli/exit_code.h"
#include "cli/options.h"

/* `fuzzer` is nullptr in the test program. */
enum gnaw_exit_code gnaw_run_program(const struct gnaw_options *options,
                                     const struct gnaw_search_engine *fuzzer);

/* Prints `error`, and returns GNAW_EXIT_USAGE_ERROR. */
enum gnaw_exit_code gnaw_report_error(const struct gnaw_error *error);

#endif
