/* The distinct bugs of one property, with what it takes to recognize each again. */
#ifndef GNAW_TRIAGE_FINDING_H
#define GNAW_TRIAGE_FINDING_H

#include "crash/failure.h"
#include "report/result.h"
#include "trace/trace.h"

struct gnaw_finding {
  struct gnaw_failure original_failure, failure;
  /* Its sites belong to the worker that ran it, so it is valid only until triage ends. */
  struct gnaw_trace original;
  /* It may be an effect of other cases, so it is dropped unless it fails alone. */
  bool requires_isolated_reproduction;
  struct gnaw_finding_report *report; /* owned by the property's result */
};

struct gnaw_findings {
  GNAW_VECTOR(struct gnaw_finding *) list;
  struct gnaw_property_result *result; /* receives the report of each */
};

/* Returns the finding of this bug, other than `excluded`, or nullptr. */
struct gnaw_finding *gnaw_find_finding(const struct gnaw_findings *findings,
                                       const struct gnaw_failure *failure,
                                       const struct gnaw_finding *excluded);
struct gnaw_finding *gnaw_add_finding(struct gnaw_findings *findings,
                                      const struct gnaw_failure *failure,
                                      const struct gnaw_trace *trace);
void gnaw_free_findings(struct gnaw_findings *findings);

#endif
