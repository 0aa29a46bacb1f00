/* A campaign is one property's part of a supervised run. Its stages share this state. */
#ifndef GNAW_CAMPAIGN_CAMPAIGN_STATE_H
#define GNAW_CAMPAIGN_CAMPAIGN_STATE_H

#include "base/shared_queue.h"
#include "campaign/explain/profile.h"
#include "campaign/session_config.h"
#include "triage/triage.h"

struct gnaw_campaign {
  const struct gnaw_session_config *config;
  const struct gnaw_triage_config *triage_config;
  const struct gnaw_property_ *property;
  struct gnaw_slice dictionary;
  struct gnaw_property_result *result;
  struct gnaw_findings findings;
  /* Both are created by the first call of gnaw_get_shared_corpus. */
  struct gnaw_shared_queue *shared_corpus;
  struct gnaw_search_metadata *search_metadata;
  struct gnaw_profile *profile; /* nullptr unless the search is to be explained */
  uint64_t case_budget;
  uint64_t started_worker_count; /* of workers, each of which has a seed of its own */
  /* The inputs that a fuzzer must not load again. */
  GNAW_VECTOR(uint64_t) crashing_input_hashes;
  bool is_enumeration_complete;
  bool should_stop, is_finalized;
};

struct gnaw_shared_queue *gnaw_get_shared_corpus(struct gnaw_campaign *campaign);

/* Returns a worker that logs its inputs, for triage. */
struct gnaw_worker *gnaw_create_campaign_worker(const struct gnaw_campaign *campaign);

/* Triages and reports a worker's failure, and any other bugs that this finds. `source_path` is the
 * file that the worker was running, or nullptr. */
void gnaw_handle_failure(struct gnaw_campaign *campaign, const struct gnaw_worker *worker,
                         const char *source_path);
void gnaw_handle_usage_error(struct gnaw_campaign *campaign, const struct gnaw_worker *worker);

/* Prints `error`, and makes `summary` the cause of the status GNAW_STATUS_ERROR. */
void gnaw_handle_campaign_error(struct gnaw_campaign *campaign, const struct gnaw_error *error,
                                const char *summary);

/* Releases all but the result. */
void gnaw_free_campaign(struct gnaw_campaign *campaign);

#endif
