/* Writes the files of --json, --junit, --sarif and --html, and the summary of a CI step. */
#ifndef GNAW_CLI_RESULT_FILES_H
#define GNAW_CLI_RESULT_FILES_H

#include "cli/options.h"
#include "report/result.h"

/* Fails if a path holds something other than earlier results, which would be lost. */
[[nodiscard]] bool gnaw_check_result_paths(const struct gnaw_options *options,
                                           struct gnaw_error *error);

[[nodiscard]] bool gnaw_write_result_files(const struct gnaw_options *options,
                                           const struct gnaw_run_result *run,
                                           struct gnaw_error *error);

/* Appends to the file that GITHUB_STEP_SUMMARY names, if any. A failure is only a notice. */
void gnaw_append_step_summary(const struct gnaw_run_result *run);

#endif
