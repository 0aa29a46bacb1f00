/* Takes a failure from its first occurrence to a saved, minimal case that a new process confirms.
 */
#ifndef GNAW_TRIAGE_TRIAGE_H
#define GNAW_TRIAGE_TRIAGE_H

#include "corpus/known_bugs.h"
#include "triage/finding.h"
#include "worker/worker.h"

struct gnaw_triage_config {
  struct gnaw_known_bugs *known_bugs;
  double shrink_seconds;
  bool should_shrink, should_save;
  /* The command that replays a file, without that file. */
  struct gnaw_string_list replay_arguments;
  struct gnaw_string_list
      harness_arguments; /* which follow the file, and which only a raw target reads */
  bool can_run_replay;   /* false if the program does not pass its arguments to gnaw */
};

/* Completes finding->report. `worker` is not the one that found the failure, whose `input_log` may
 * be nullptr. Other bugs that candidates hit are added to `findings` as new. Returns false if the
 * failure is an effect of running in a worker, and so no bug. */
[[nodiscard]] bool gnaw_triage_finding(const struct gnaw_triage_config *config,
                                       struct gnaw_worker *worker, struct gnaw_findings *findings,
                                       struct gnaw_finding *finding,
                                       const struct gnaw_input_log *input_log,
                                       struct gnaw_error *error);

#endif
