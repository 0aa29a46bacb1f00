/* Writes annotations of source lines and the summary of a step, for GitHub Actions. */
#ifndef GNAW_REPORT_GITHUB_H
#define GNAW_REPORT_GITHUB_H

#include "report/result.h"

bool gnaw_is_github_actions(void);

/* `property_source` is the property's source file as its debug information has it, or "". It helps
 * to resolve a relative __FILE__, which is relative to the directory in which the compiler ran. */
void gnaw_format_annotation(struct gnaw_byte_buffer *out, const struct gnaw_property_result *result,
                            const struct gnaw_finding_report *finding, const char *property_source);

/* Returns the file of `finding`, or of the property if that is nullptr or has none, relative to the
 * workspace if it is inside it. The caller frees it. */
char *gnaw_resolve_failure_source(const struct gnaw_property_result *result,
                                  const struct gnaw_finding_report *finding,
                                  const char *property_source, unsigned long *line);

void gnaw_format_step_summary(struct gnaw_byte_buffer *out, const struct gnaw_run_result *run);

#endif
