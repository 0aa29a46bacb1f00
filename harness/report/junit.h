/* Writes the results of a run as JUnit XML, with one test case for each property. */
#ifndef GNAW_REPORT_JUNIT_H
#define GNAW_REPORT_JUNIT_H

#include "report/result.h"

void gnaw_format_junit(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run);

#endif
