/* Measures and shrinks a failure that the same case repeats only sometimes. */
#ifndef GNAW_TRIAGE_INTERMITTENT_H
#define GNAW_TRIAGE_INTERMITTENT_H

#include "triage/confirm.h"

/* Marks a confirmed failure as intermittent if one of a few more runs does not repeat it. */
void gnaw_check_repeatability(struct gnaw_confirmation *confirmation);

/* Shrinks with repeated runs of each candidate, and writes the failure rate to the report. */
void gnaw_triage_intermittent(struct gnaw_confirmation *confirmation, bool should_shrink);

#endif
