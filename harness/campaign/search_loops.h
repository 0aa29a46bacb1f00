/* The searches that run in a worker, and what they share with a fuzzer's. */
#ifndef GNAW_CAMPAIGN_SEARCH_LOOPS_H
#define GNAW_CAMPAIGN_SEARCH_LOOPS_H

#include "campaign/campaign_state.h"
#include "search/progress.h"

/* What a search tells its supervisor, in shared memory. */
struct gnaw_search_status {
  struct gnaw_search_progress progress;
  uint64_t last_new_edge_case; /* this worker's share of the cases when the edge count last grew */
  uint64_t loading_seed_hash;  /* of the corpus input that a fuzzer is running, or 0 */
  bool is_complete;            /* every case has run */
  const struct gnaw_site *largest_domain;
  uint64_t largest_domain_size;
};

/* The context of a search's gnaw_worker_function. */
struct gnaw_search_task {
  const struct gnaw_campaign *campaign;
  struct gnaw_search_status *state;
  size_t job;
  uint64_t seed;
  uint64_t cases;         /* this worker's budget, which its statistics count toward */
  uint64_t earlier_cases; /* its share of what the campaign ran before those statistics */
};

gnaw_worker_function gnaw_search_randomly, gnaw_search_exhaustively;

/* Call it before each case. Ends the process if its budget or its time slice is over. */
void gnaw_check_search_budget(struct gnaw_child *child, const struct gnaw_search_task *task);

/* Ends the process on a usage error, or on a failure that has not been reported. */
void gnaw_end_child_on_new_failure(struct gnaw_child *child, const struct gnaw_campaign *campaign,
                                   enum gnaw_execution_status status);

/* Call it after each case. It does the same, and returns whether the case is valid: it passed, and
 * a raw target did not reject it. */
bool gnaw_check_search_result(struct gnaw_child *child, const struct gnaw_search_task *task,
                              enum gnaw_execution_status status);

#endif
