/* Prints the values of a case as the initializer of an array of `struct repro_value`. A repeat
 * becomes its number of iterations, and a group only indents. */
#ifndef GNAW_COMMANDS_REPRODUCER_VALUE_TABLE_H
#define GNAW_COMMANDS_REPRODUCER_VALUE_TABLE_H

#include "api/recording.h"
#include "case_format/parse.h"
#include "trace/trace.h"

/* `recording` is that of the same execution. */
void gnaw_print_trace_values(struct gnaw_byte_buffer *out, const struct gnaw_trace *trace,
                             const struct gnaw_recording *recording);

/* For a case that gnaw printed, and that has no time and no near miss. */
void gnaw_print_case_values(struct gnaw_byte_buffer *out, const struct gnaw_case *parsed);

#endif
