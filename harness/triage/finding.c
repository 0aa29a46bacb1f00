#include "triage/finding.h"
#include "crash/bug_identity.h"

#include <stdlib.h>

struct gnaw_finding *gnaw_find_finding(const struct gnaw_findings *findings,
                                       const struct gnaw_failure *failure,
                                       const struct gnaw_finding *excluded) {
  for (size_t i = 0; i < findings->list.count; i++) {
    struct gnaw_finding *finding = findings->list.items[i];
    /* A bug that was dropped because it did not fail alone may still be found by the search. */
    bool is_dropped = finding->report->state == GNAW_FINDING_DROPPED;
    if (finding == excluded ||
        (is_dropped && (excluded || finding->requires_isolated_reproduction)))
      continue;
    if (gnaw_is_same_bug(&finding->failure, failure) ||
        gnaw_is_same_bug(&finding->original_failure, failure))
      return finding;
  }
  return nullptr;
}

struct gnaw_finding *gnaw_add_finding(struct gnaw_findings *findings,
                                      const struct gnaw_failure *failure,
                                      const struct gnaw_trace *trace) {
  struct gnaw_finding *finding = gnaw_allocate(1, sizeof *finding);
  finding->original_failure = finding->failure = *failure;
  finding->report = gnaw_allocate(1, sizeof *finding->report);
  gnaw_copy_trace(&finding->original, trace);
  GNAW_PUSH(&findings->list, finding);
  GNAW_PUSH(&findings->result->findings, finding->report);
  return finding;
}

void gnaw_free_findings(struct gnaw_findings *findings) {
  for (size_t i = 0; i < findings->list.count; i++) {
    gnaw_free_trace(&findings->list.items[i]->original);
    free(findings->list.items[i]);
  }
  free(findings->list.items);
  *findings = (struct gnaw_findings){};
}
