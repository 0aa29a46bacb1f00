/* The log lines of a failure in an unsupervised run, worded for the programs that parse them. */
#ifndef GNAW_LIBFUZZER_FAILURE_LOG_H
#define GNAW_LIBFUZZER_FAILURE_LOG_H

#include "api/execution_result.h"
#include "base/buffer.h"
#include "gnaw.h"

void gnaw_format_failure_log(struct gnaw_byte_buffer *out, const struct gnaw_property_ *property,
                             const struct gnaw_execution_result *result);

#endif
