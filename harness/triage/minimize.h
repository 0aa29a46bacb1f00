/* Shrinks a failure in workers: first the sequence of cases that it needs, then their values. */
#ifndef GNAW_TRIAGE_MINIMIZE_H
#define GNAW_TRIAGE_MINIMIZE_H

#include "triage/case_sequence.h"
#include "triage/finding.h"
#include "worker/worker.h"

struct gnaw_minimizer {
  struct gnaw_worker *worker; /* its on_wait is also called between candidates */
  struct gnaw_finding *finding;
  struct gnaw_findings *findings; /* receives the other bugs that candidates hit */
  gnaw_case_sequence best;
  double deadline;
  unsigned retry_count; /* how often a candidate that passes is run again */
  bool forks_per_candidate;
  bool has_improved; /* set when `best` changes; the caller clears it */

  size_t case_index; /* of the case in `best` that is being shrunk */
  gnaw_case_sequence candidate_traces;
  gnaw_slice_list candidate;
};

/* Runs `cases` in order in one process, up to the first that fails. `traces`, if set, receives the
 * traces of this run. */
enum gnaw_exit_kind gnaw_rerun_cases(struct gnaw_minimizer *minimizer,
                                     const gnaw_case_sequence *cases, unsigned flags,
                                     gnaw_case_sequence *traces);

/* Returns in how many of `run_count` new processes `cases` hit the finding's bug. */
unsigned gnaw_count_failing_runs(struct gnaw_minimizer *minimizer, const gnaw_case_sequence *cases,
                                 unsigned run_count);

/* If `inputs`, run in order, hit the finding's bug, leaves in `best` those that it needs. */
bool gnaw_minimize_sequence(struct gnaw_minimizer *minimizer, gnaw_slice_list *inputs);

/* Shrinks the values of `best`, and adds the effort to the finding's report. */
void gnaw_minimize_case_values(struct gnaw_minimizer *minimizer);

void gnaw_free_minimizer(struct gnaw_minimizer *minimizer);

#endif
