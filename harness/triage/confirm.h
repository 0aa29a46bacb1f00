/* Reruns a failure in new processes, and diagnoses one that does not repeat. */
#ifndef GNAW_TRIAGE_CONFIRM_H
#define GNAW_TRIAGE_CONFIRM_H

#include "triage/minimize.h"

struct gnaw_confirmation {
  struct gnaw_minimizer minimizer;
  struct gnaw_limits full_limits;
  gnaw_case_sequence original; /* the failing case, after the earlier ones that it needs */
  gnaw_case_sequence rerun;
  bool is_intermittent; /* its runs draw alike, but only some fail */
  bool was_blocked;     /* the confirmed case timed out while waiting, not while computing */
};

/* Returns whether `original` fails in a new process, and makes that failure the finding's. If it
 * passes alone, earlier cases are sought in `input_log`, which may be nullptr. A false result has
 * set the finding's state, unless the run was interrupted. */
bool gnaw_confirm_original(struct gnaw_confirmation *confirmation,
                           const struct gnaw_input_log *input_log);

/* Makes the run that is reported: in a new process, with notes and output. It has the full limits,
 * unless the same case has already exceeded the full timeout. */
bool gnaw_confirm_best(struct gnaw_confirmation *confirmation);

/* Marks a finding as flaky because it fails in only some new processes. */
void gnaw_mark_intermittent(struct gnaw_confirmation *confirmation);

void gnaw_free_confirmation(struct gnaw_confirmation *confirmation);

#endif
