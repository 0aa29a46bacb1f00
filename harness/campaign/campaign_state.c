#include "campaign/campaign_state.h"

#include "corpus/replay_status.h"
#include "crash/symbolizer.h"
#include "report/console.h"
#include "report/github.h"
#include "report/text.h"
#include "search/fuzzer.h"
#include "system/progress.h"

#include <stdlib.h>

constexpr size_t SHARED_CORPUS_CAPACITY = 32 << 20;

struct gnaw_shared_queue *gnaw_get_shared_corpus(struct gnaw_campaign *campaign) {
  if (!campaign->shared_corpus) {
    campaign->shared_corpus = gnaw_create_shared_queue(SHARED_CORPUS_CAPACITY);
    campaign->search_metadata = gnaw_create_search_metadata(GNAW_SHARED);
  }
  return campaign->shared_corpus;
}

struct gnaw_worker *gnaw_create_campaign_worker(const struct gnaw_campaign *campaign) {
  struct gnaw_worker *worker = gnaw_create_worker(&campaign->config->worker, campaign->property);
  worker->config.input_log = gnaw_create_input_log();
  return worker;
}

void gnaw_handle_campaign_error(struct gnaw_campaign *campaign, const struct gnaw_error *error,
                                const char *summary) {
  gnaw_print_error("%s", error->message);
  gnaw_set_status(campaign->result, GNAW_STATUS_ERROR, "%s", summary);
}

void gnaw_handle_usage_error(struct gnaw_campaign *campaign, const struct gnaw_worker *worker) {
  const struct gnaw_execution_result *result = gnaw_get_worker_result(worker);
  struct gnaw_error error;
  gnaw_describe_usage_error(campaign->property, result, &error);
  char *summary = gnaw_format_text("usage error at %s", result->location);
  gnaw_handle_campaign_error(campaign, &error, summary);
  free(summary);
  campaign->should_stop = true;
}

static void print_annotation(const struct gnaw_campaign *campaign,
                             const struct gnaw_finding_report *report) {
  struct gnaw_stack stack = {.count = 1, .addresses = {(uintptr_t)campaign->property->body}};
  struct gnaw_frames frames;
  gnaw_record_modules(&stack);
  gnaw_get_user_frames(&stack, &frames);
  struct gnaw_byte_buffer annotation = {};
  gnaw_format_annotation(&annotation, campaign->result, report,
                         frames.count > 0 ? frames.items[0]->location : "");
  gnaw_print_status(annotation.data);
  gnaw_free_buffer(&annotation);
}

static void report_finding(struct gnaw_campaign *campaign,
                           const struct gnaw_finding_report *report) {
  gnaw_print_finding(campaign->property->name, campaign->config->seed, report);
  if (!gnaw_needs_full_report(report)) return;
  if (!report->is_expected && gnaw_is_github_actions()) print_annotation(campaign, report);
  campaign->should_stop |= !campaign->config->keeps_going || report->is_expected;
}

void gnaw_handle_failure(struct gnaw_campaign *campaign, const struct gnaw_worker *worker,
                         const char *source_path) {
  struct gnaw_findings *findings = &campaign->findings;
  const struct gnaw_failure *failure = gnaw_get_worker_failure(worker);
  if (gnaw_find_finding(findings, failure, nullptr)) return;
  size_t first = findings->list.count;
  struct gnaw_finding *finding = gnaw_add_finding(findings, failure, gnaw_get_worker_trace(worker));
  finding->report->source_path = source_path ? gnaw_duplicate_text(source_path) : nullptr;
  /* What discarded cases never freed adds up, and is no bug unless one case does it alone. */
  finding->requires_isolated_reproduction =
      failure->kind == GNAW_FAILURE_MEMORY && worker->config.state->statistics.discarded > 0;
  gnaw_end_progress();
  struct gnaw_worker *triage_worker =
      gnaw_create_worker(&campaign->config->worker, campaign->property);
  for (size_t i = first; i < findings->list.count; i++) {
    finding = findings->list.items[i];
    struct gnaw_error error;
    if (gnaw_triage_finding(campaign->triage_config, triage_worker, findings, finding,
                            i == first ? worker->config.input_log : nullptr, &error)) {
      report_finding(campaign, finding->report);
    } else {
      gnaw_handle_campaign_error(campaign, &error, "the program started threads before gnaw");
      campaign->should_stop = true;
    }
  }
  gnaw_free_worker(triage_worker);
}

void gnaw_free_campaign(struct gnaw_campaign *campaign) {
  gnaw_free_findings(&campaign->findings);
  if (campaign->shared_corpus) gnaw_free_shared_queue(campaign->shared_corpus);
  gnaw_free_search_metadata(campaign->search_metadata);
  gnaw_free_profile(campaign->profile);
  free(campaign->crashing_input_hashes.items);
}
