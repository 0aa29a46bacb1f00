/* Writes the failures of a run as SARIF 2.1.0, for code scanning. */
#ifndef GNAW_REPORT_SARIF_H
#define GNAW_REPORT_SARIF_H

#include "report/result.h"

void gnaw_format_sarif(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run);

#endif
