/* Prints findings and the summary of a property, for a person. */
#ifndef GNAW_REPORT_TEXT_H
#define GNAW_REPORT_TEXT_H

#include "report/result.h"

void gnaw_print_finding(const char *property_name, uint64_t seed,
                        const struct gnaw_finding_report *finding);
void gnaw_print_property_result(const struct gnaw_property_result *result, uint64_t seed);

/* Appends what gnaw_print_property_result prints, without color. */
void gnaw_format_property_result(struct gnaw_byte_buffer *out,
                                 const struct gnaw_property_result *result, uint64_t seed);

/* Appends the start of a histogram's row: `fraction` as a percentage and as a bar. */
void gnaw_format_fraction_bar(struct gnaw_byte_buffer *out, double fraction);

/* Appends a line for each check, which starts with `prefix`. */
void gnaw_format_unexecuted_checks(struct gnaw_byte_buffer *out, const char *prefix,
                                   const gnaw_check_list *checks);

#endif
