/* Symbolizes a failure into the plain data from which it is reported. */
#ifndef GNAW_TRIAGE_DESCRIBE_FAILURE_H
#define GNAW_TRIAGE_DESCRIBE_FAILURE_H

#include "crash/failure.h"
#include "gnaw.h"
#include "report/result.h"

/* Replaces the content of `report`. */
void gnaw_describe_failure(struct gnaw_failure_report *report, const struct gnaw_failure *failure);

/* Whether the property's settings ask for this: a witness, or an expected failure. */
bool gnaw_is_expected_failure(const struct gnaw_property_ *property,
                              const struct gnaw_failure *failure);

#endif
