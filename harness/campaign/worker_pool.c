#include "campaign/worker_pool.h"

#include "campaign/search_loops.h"
#include "system/clock.h"
#include "system/progress.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

struct worker_pool {
  struct gnaw_campaign *campaign;
  struct gnaw_worker **workers;
  struct gnaw_search_status *search_states; /* shared memory, one for each worker */
  size_t size;
  double start_seconds;
};

static gnaw_worker_function *get_search_function(const struct gnaw_session_config *config) {
  return config->mode == GNAW_SEARCH_FUZZER       ? config->fuzzer.run
         : config->mode == GNAW_SEARCH_EXHAUSTIVE ? gnaw_search_exhaustively
                                                  : gnaw_search_randomly;
}

static void start_search_worker(struct worker_pool *pool, size_t index) {
  struct gnaw_campaign *campaign = pool->campaign;
  uint64_t seed = campaign->config->seed, start_count = campaign->started_worker_count++;
  uint64_t used = campaign->result->executed - campaign->result->discarded;
  uint64_t remaining = campaign->case_budget - GNAW_MIN(used, campaign->case_budget);
  struct gnaw_search_task task = {
      .campaign = campaign,
      .state = &pool->search_states[index],
      .job = index,
      .seed = start_count ? gnaw_mix_bits(gnaw_mix_bits(seed) + start_count) : seed,
      .cases = campaign->case_budget == GNAW_NO_CASE_LIMIT
                   ? GNAW_NO_CASE_LIMIT
                   : remaining / pool->size + (index < remaining % pool->size),
      .earlier_cases = used / pool->size};
  task.state->loading_seed_hash = 0;
  gnaw_start_worker(pool->workers[index],
                    &(struct gnaw_worker_request){.function = get_search_function(campaign->config),
                                                  .context = &task},
                    false);
}

/* A restarted fuzzer reports less until it has loaded its corpus again. */
static void record_search_progress(const struct worker_pool *pool) {
  struct gnaw_property_result *result = pool->campaign->result;
  for (size_t i = 0; i < pool->size; i++) {
    struct gnaw_search_progress progress = pool->search_states[i].progress;
    if (progress.edge_count < result->edge_count) continue;
    if (progress.edge_count > result->edge_count)
      result->last_new_edge_case = pool->search_states[i].last_new_edge_case * pool->size;
    result->edge_count = progress.edge_count;
    result->corpus_size = progress.corpus_size;
  }
}

static void print_search_progress(const struct worker_pool *pool) {
  const struct gnaw_property_result *result = pool->campaign->result;
  uint64_t cases = result->executed;
  for (size_t i = 0; i < pool->size; i++) cases += pool->workers[i]->config.state->statistics.cases;
  double seconds = result->seconds + gnaw_get_monotonic_seconds() - pool->start_seconds;
  record_search_progress(pool);
  struct gnaw_byte_buffer coverage = {};
  if (result->edge_count > 0)
    gnaw_append_format(&coverage, ", cov: %" PRIu32 " edges, %" PRIu32 " inputs kept",
                       result->edge_count, result->corpus_size);
  gnaw_print_progress("%s: %" PRIu64 " cases, %.0f a second%s", result->name, cases,
                      (double)cases / seconds, gnaw_get_buffer_text(&coverage));
  gnaw_free_buffer(&coverage);
}

static void handle_engine_start_error(struct gnaw_campaign *campaign,
                                      const struct gnaw_worker *worker) {
  struct gnaw_byte_buffer output = {};
  struct gnaw_error error;
  gnaw_read_worker_output(worker, 2048, &output);
  gnaw_set_error(&error, "the search stopped before its first case:\n%s", output.data);
  gnaw_handle_campaign_error(campaign, &error, "the search did not start");
  gnaw_free_buffer(&output);
  campaign->should_stop = true;
}

/* Returns whether the worker is to be started again. */
static bool handle_search_exit(struct worker_pool *pool, size_t index,
                               enum gnaw_exit_kind exit_kind) {
  struct gnaw_campaign *campaign = pool->campaign;
  const struct gnaw_worker *worker = pool->workers[index];
  const struct gnaw_worker_state *shared = worker->config.shared;
  record_search_progress(pool);
  if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR) gnaw_handle_usage_error(campaign, worker);
  if (exit_kind != GNAW_EXIT_KIND_FAILED) return false;
  if (shared->runner.heartbeat == 0 && shared->has_run_setup) {
    handle_engine_start_error(campaign, worker);
    return false;
  }
  uint64_t seed_hash = pool->search_states[index].loading_seed_hash;
  if (seed_hash) GNAW_PUSH(&campaign->crashing_input_hashes, seed_hash);
  gnaw_handle_failure(campaign, worker, nullptr);
  /* An enumeration restarts from its first case, so it gets past only a failed check. */
  bool ends_enumeration = campaign->config->mode == GNAW_SEARCH_EXHAUSTIVE &&
                          shared->runner.failure.kind != GNAW_FAILURE_CHECK;
  if (!campaign->should_stop && (ends_enumeration || !shared->has_run_setup)) {
    gnaw_set_status(campaign->result, GNAW_STATUS_GAVE_UP, "gave up: a known crash (%s) ends %s",
                    shared->runner.failure.name,
                    shared->has_run_setup ? "the enumeration; skip it with GNAW_ASSUME"
                                          : "the setup function");
    campaign->should_stop = true;
  }
  return !campaign->should_stop;
}

static void add_counter(struct gnaw_property_result *result, const struct gnaw_counter *counter) {
  static const enum gnaw_count_kind kinds[] = {[GNAW_COUNTER_LABEL] = GNAW_COUNT_OF_LABEL,
                                               [GNAW_COUNTER_DISCARD] = GNAW_COUNT_OF_DISCARD,
                                               [GNAW_COUNTER_ACTION] = GNAW_COUNT_OF_ACTION};
  struct gnaw_case_count *count = result->counts.items;
  size_t index = 0;
  while (index < result->counts.count && (count[index].kind != kinds[counter->kind] ||
                                          strcmp(count[index].text, counter->text) != 0 ||
                                          (counter->kind == GNAW_COUNTER_DISCARD &&
                                           strcmp(count[index].location, counter->location) != 0)))
    index++;
  if (index == result->counts.count) {
    if (index >= GNAW_MAX_COUNTERS && !*counter->location) {
      result->has_dropped_counts = true;
      return;
    }
    GNAW_PUSH(&result->counts,
              (struct gnaw_case_count){.kind = kinds[counter->kind],
                                       .text = gnaw_duplicate_text(counter->text),
                                       .location = gnaw_duplicate_text(counter->location)});
  }
  count = &result->counts.items[index];
  count->cases += counter->count;
  count->required_percent = GNAW_MAX(count->required_percent, counter->required_percent);
  if (counter->missing_message) count->missing_message = counter->missing_message;
}

static void add_statistics(struct gnaw_property_result *result,
                           const struct gnaw_statistics *statistics) {
  result->executed += statistics->cases;
  result->passed += statistics->passed;
  result->discarded += statistics->discarded;
  result->has_dropped_counts |= statistics->overflowed;
  for (size_t i = 0; i < statistics->count; i++) add_counter(result, &statistics->counters[i]);
}

static void describe_enumeration(struct gnaw_campaign *campaign,
                                 const struct gnaw_search_status *state) {
  campaign->is_enumeration_complete = state->is_complete;
  if (state->is_complete)
    gnaw_set_status(campaign->result, GNAW_STATUS_PASSED, "complete: all %" PRIu64 " cases",
                    campaign->result->executed);
  else if (state->largest_domain)
    gnaw_set_status(campaign->result, GNAW_STATUS_PASSED,
                    "incomplete: '%s' at %s is too wide, with %s%" PRIu64 " values",
                    state->largest_domain->name, state->largest_domain->location,
                    state->largest_domain_size == UINT64_MAX ? "over " : "",
                    state->largest_domain_size);
  else
    gnaw_set_status(campaign->result, GNAW_STATUS_PASSED, "incomplete");
}

/* Returns whether the deadline has passed. */
static bool supervise_workers(struct worker_pool *pool, double deadline) {
  const struct gnaw_campaign *campaign = pool->campaign;
  bool is_past_deadline = false;
  for (size_t running_count = pool->size;
       running_count > 0 && !campaign->should_stop && !gnaw_is_interrupted();) {
    gnaw_wait_for_workers();
    is_past_deadline |= gnaw_get_monotonic_seconds() >= deadline;
    if (gnaw_is_progress_due()) print_search_progress(pool);
    for (size_t i = 0; i < pool->size && !campaign->should_stop; i++) {
      struct gnaw_worker *worker = pool->workers[i];
      enum gnaw_exit_kind exit_kind;
      /* A worker that has yet to run a case gets to run one. */
      if (is_past_deadline && worker->config.shared->runner.heartbeat > 0)
        worker->config.shared->should_stop = true;
      if (!worker->pid || !gnaw_poll_worker(worker, &exit_kind)) continue;
      if (handle_search_exit(pool, i, exit_kind) && !is_past_deadline)
        start_search_worker(pool, i);
      else
        running_count--;
    }
  }
  return is_past_deadline;
}

bool gnaw_run_worker_pool(struct gnaw_campaign *campaign, double deadline) {
  bool is_exhaustive = campaign->config->mode == GNAW_SEARCH_EXHAUSTIVE;
  size_t size = is_exhaustive ? 1 : (size_t)campaign->config->job_count;
  struct worker_pool pool = {
      .campaign = campaign,
      .workers = gnaw_allocate(size, sizeof(struct gnaw_worker *)),
      .search_states = gnaw_map_pages(size * sizeof(struct gnaw_search_status), GNAW_SHARED),
      .size = size,
      .start_seconds = gnaw_get_monotonic_seconds()};
  gnaw_get_shared_corpus(campaign);
  for (size_t i = 0; i < size; i++) {
    pool.workers[i] = gnaw_create_campaign_worker(campaign);
    start_search_worker(&pool, i);
  }
  bool is_past_deadline = supervise_workers(&pool, deadline);
  record_search_progress(&pool);
  for (size_t i = 0; i < size; i++) {
    gnaw_kill_worker(pool.workers[i]);
    add_statistics(campaign->result, &pool.workers[i]->config.state->statistics);
  }
  if (is_exhaustive) describe_enumeration(campaign, pool.search_states);
  for (size_t i = 0; i < size; i++) gnaw_free_worker(pool.workers[i]);
  gnaw_unmap_pages(pool.search_states, size * sizeof *pool.search_states);
  free(pool.workers);
  campaign->result->seconds += gnaw_get_monotonic_seconds() - pool.start_seconds;
  return is_past_deadline;
}
