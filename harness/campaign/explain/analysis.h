/* After a search, a worker runs its kept cases again: to print the samples, to time the slowest
 * cases, and to see the operands of the blocked branches and the draws that influence them. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_ANALYSIS_H
#define GNAW_CAMPAIGN_EXPLAIN_ANALYSIS_H

#include "campaign/campaign_state.h"
#include "campaign/explain/blocked_code.h"
#include "campaign/explain/influence.h"

constexpr size_t GNAW_SLOW_CASE_COUNT = 3;

struct gnaw_case_excerpt {
  double cpu_seconds;
  char text[2048]; /* empty if unused */
};

/* It is shared memory. */
struct gnaw_analysis {
  /* Set by the caller. */
  const struct gnaw_campaign *campaign;
  gnaw_blocker_list branches;
  bool *startup_edges; /* shared memory, in which the worker marks those covered before any case */
  double max_cpu_seconds;

  bool is_complete;
  struct gnaw_case_excerpt samples[GNAW_SAMPLE_COUNT];
  struct gnaw_case_excerpt slow_cases[GNAW_SLOW_CASE_COUNT]; /* the slowest first */
  /* By branch. The influences point into the worker's sites. */
  bool was_passed[GNAW_MAX_BLOCKERS]; /* by one of the changed inputs */
  struct gnaw_influences influences[GNAW_MAX_BLOCKERS];
  struct gnaw_watched_block blocks[GNAW_MAX_BLOCKERS];
};

/* The context is a gnaw_analysis whose `blocks` have their addresses. It ends the process if a case
 * fails in a way that has not been reported. */
gnaw_worker_function gnaw_analyze_cases;

#endif
