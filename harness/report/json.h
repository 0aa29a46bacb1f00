/* Writes the results of a run as JSON. docs/failures.md and docs/reports.md describe the keys. */
#ifndef GNAW_REPORT_JSON_H
#define GNAW_REPORT_JSON_H

#include "report/result.h"

/* `out` is empty. */
void gnaw_format_json(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run);

#endif
