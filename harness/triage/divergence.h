/* Finds where two runs of the same choice bytes drew differently, which makes a failure flaky. */
#ifndef GNAW_TRIAGE_DIVERGENCE_H
#define GNAW_TRIAGE_DIVERGENCE_H

#include "trace/trace.h"

/* Returns a description to be released with free, or nullptr if the draws agree. */
char *gnaw_describe_divergence(const struct gnaw_trace *first, const struct gnaw_trace *second);

#endif
