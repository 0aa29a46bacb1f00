/* Turns the records of GNAW_RECORD into C statements with literal arguments. */
#ifndef GNAW_COMMANDS_REPRODUCER_STATEMENTS_H
#define GNAW_COMMANDS_REPRODUCER_STATEMENTS_H

#include "api/recording.h"
#include "system/error.h"
#include "trace/trace.h"

/* Appends one line for each statement of a failed execution, which may have none. Fails if the
 * statements alone could not fail as the execution did. */
[[nodiscard]] bool gnaw_print_recorded_statements(struct gnaw_byte_buffer *out,
                                                  const struct gnaw_trace *trace,
                                                  const struct gnaw_recording *recording,
                                                  bool is_cxx, struct gnaw_error *error);

#endif
