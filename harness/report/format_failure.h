/* The text of a failure, which the console, JUnit and annotations share. */
#ifndef GNAW_REPORT_FORMAT_FAILURE_H
#define GNAW_REPORT_FORMAT_FAILURE_H

#include "report/result.h"

/* Appends the condition and the operands or the message, indented. */
void gnaw_format_failure_details(struct gnaw_byte_buffer *out,
                                 const struct gnaw_failure_report *failure);

/* Appends the whole report of a finding, without color. */
void gnaw_format_finding(struct gnaw_byte_buffer *out, const char *property_name, uint64_t seed,
                         const struct gnaw_finding_report *finding);

/* Appends the summary, the details and the case, truncated to 4,000 bytes. */
void gnaw_format_brief_finding(struct gnaw_byte_buffer *out,
                               const struct gnaw_finding_report *finding);

#endif
