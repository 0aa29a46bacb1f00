/* Runs the native test program, which alone decides that a property fails. */
#ifndef GNAW_PROVE_NATIVE_RUN_H
#define GNAW_PROVE_NATIVE_RUN_H

#include "prove/config.h"
#include "report/result.h"
#include "trace/trace.h"

/* Returns the input file that gives `trace`. The result is valid until the next call. */
struct gnaw_slice encode_input_file(const struct gnaw_trace *trace);

/* If the property of `result` fails on the input of `trace`, or meets a usage error, this prints
 * the report, sets the status and returns nullptr. A failing case is shrunk and saved. Otherwise it
 * returns why not, as a clause. */
const char *confirm_failure(const struct prove_config *config, const struct gnaw_trace *trace,
                            struct gnaw_property_result *result);

/* Runs the test program's own search. Returns whether it has reported a failure likewise. */
bool search_natively(const struct prove_config *config, struct gnaw_property_result *result);

#endif
