#include "campaign/search_loops.h"

#include "enumerator/enumerator.h"
#include "execution/raw_target.h"
#include "search/standalone_driver.h"

#include <string.h>

/* When a search gives up; docs/flags.md states these. */
constexpr uint64_t MAX_DISCARDS_PER_CASE = 10;
constexpr uint64_t MIN_DISCARD_BUDGET = 10000;
constexpr uint64_t MAX_DISCARDS_WITH_NO_VALID_CASE = 10000000;
constexpr uint64_t MAX_OVERRUNS_PER_VALID_CASE = 200;
constexpr uint64_t MAX_UNBOUNDED_ENUMERATION_CASES = 1000000;

static bool has_too_many_discards(const struct gnaw_statistics *statistics, uint64_t budget) {
  uint64_t valid_count = statistics->cases - statistics->discarded;
  if (statistics->overrun / MAX_OVERRUNS_PER_VALID_CASE > valid_count) return true;
  return statistics->discarded >= MIN_DISCARD_BUDGET &&
         (statistics->discarded / MAX_DISCARDS_PER_CASE >= budget ||
          (valid_count == 0 && statistics->discarded >= MAX_DISCARDS_WITH_NO_VALID_CASE));
}

/* Whether the latter half of the cases has covered no new edge. */
static bool has_reached_plateau(const struct gnaw_search_task *task, uint64_t worker_case_count) {
  const struct gnaw_session_config *config = task->campaign->config;
  uint64_t case_count = task->earlier_cases + worker_case_count;
  return config->plateau_cases && case_count * config->job_count >= config->plateau_cases &&
         case_count >= 2 * task->state->last_new_edge_case;
}

void gnaw_check_search_budget(struct gnaw_child *child, const struct gnaw_search_task *task) {
  const struct gnaw_statistics *statistics = &child->config.state->statistics;
  if (statistics->cases - statistics->discarded >= task->cases ||
      has_reached_plateau(task, statistics->cases - statistics->discarded) ||
      (has_too_many_discards(statistics, task->cases) &&
       task->campaign->config->mode != GNAW_SEARCH_EXHAUSTIVE) ||
      atomic_load_explicit(&child->config.shared->should_stop, memory_order_relaxed))
    gnaw_finish_child(child);
  if (GNAW_UNLIKELY(task->campaign->profile)) gnaw_begin_profiled_case(task->campaign->profile);
}

static bool is_reported_check(const struct gnaw_findings *findings,
                              const struct gnaw_execution_result *result) {
  for (size_t i = 0; i < findings->list.count; i++) {
    const struct gnaw_finding *finding = findings->list.items[i];
    const struct gnaw_execution_result *reported = &finding->original_failure.text;
    if (finding->report->state != GNAW_FINDING_DROPPED &&
        strcmp(reported->location, result->location) == 0 &&
        strcmp(reported->condition, result->condition) == 0)
      return true;
  }
  return false;
}

void gnaw_end_child_on_new_failure(struct gnaw_child *child, const struct gnaw_campaign *campaign,
                                   enum gnaw_execution_status status) {
  struct gnaw_execution_result *result = &child->config.state->result;
  if (status == GNAW_PASSED || status == GNAW_DISCARDED) return;
  if (status != GNAW_FAILED || !is_reported_check(&campaign->findings, result))
    gnaw_finish_child(child);
  result->status = GNAW_PASSED;
}

bool gnaw_check_search_result(struct gnaw_child *child, const struct gnaw_search_task *task,
                              enum gnaw_execution_status status) {
  struct gnaw_execution_state *state = child->config.state;
  bool is_valid = status == GNAW_PASSED && !gnaw_is_raw_input_rejected();
  if (GNAW_UNLIKELY(task->campaign->profile))
    gnaw_end_profiled_case(task->campaign->profile, task->job, &state->decoder->trace, is_valid);
  if (status == GNAW_PASSED && !is_valid) {
    state->statistics.passed--;
    gnaw_count_discard(&state->statistics, child->config.property->name, "the harness returned -1");
  }
  gnaw_end_child_on_new_failure(child, task->campaign, status);
  return is_valid;
}

void gnaw_search_randomly(struct gnaw_child *child, const void *context) {
  const struct gnaw_search_task *task = context;
  const struct gnaw_execution_state *state = child->config.state;
  /* Static, so that a leak check finds it wherever the compiler keeps the pointer. */
  static struct gnaw_search *volatile search;
  search = gnaw_create_search(
      &(struct gnaw_search_config){.seed = task->seed,
                                   .cases = task->cases,
                                   .done = task->earlier_cases + state->statistics.cases,
                                   .shared_corpus = task->campaign->shared_corpus,
                                   .metadata = task->campaign->search_metadata,
                                   .dictionary = task->campaign->dictionary,
                                   .max_draws = task->campaign->property->settings.max_draws});
  for (;;) {
    struct gnaw_input input;
    gnaw_check_search_budget(child, task);
    gnaw_get_next_search_input(search, &input);
    /* Again, so that the case's time excludes that of its mutation. */
    if (GNAW_UNLIKELY(task->campaign->profile)) gnaw_begin_profiled_case(task->campaign->profile);
    bool is_valid = gnaw_check_search_result(child, task, gnaw_execute_in_child(child, &input));
    gnaw_end_search_execution(search, &state->decoder->trace, is_valid);
    if (!task->campaign->config->plateau_cases) continue;
    struct gnaw_search_progress progress = gnaw_get_search_progress(search);
    if (progress.edge_count <= task->state->progress.edge_count) continue;
    task->state->progress = progress;
    task->state->last_new_edge_case =
        task->earlier_cases + state->statistics.cases - state->statistics.discarded;
  }
}

void gnaw_search_exhaustively(struct gnaw_child *child, const void *context) {
  const struct gnaw_search_task *task = context;
  struct gnaw_execution_state *state = child->config.state;
  bool has_budget = task->cases != GNAW_NO_CASE_LIMIT || task->campaign->config->seconds > 0;
  static struct gnaw_enumerator *volatile enumerator;
  enumerator = gnaw_create_enumerator();
  gnaw_clear_statistics(&state->statistics);
  for (struct gnaw_input input; gnaw_get_next_enumerated_input(enumerator, &input);) {
    gnaw_check_search_budget(child, task);
    gnaw_check_search_result(child, task, gnaw_execute_in_child(child, &input));
    gnaw_add_enumerated_trace(enumerator, &state->decoder->trace);
    task->state->largest_domain =
        gnaw_get_largest_domain(enumerator, &task->state->largest_domain_size);
    if (!has_budget && task->state->largest_domain &&
        task->state->largest_domain_size > UINT32_MAX &&
        state->statistics.cases >= MAX_UNBOUNDED_ENUMERATION_CASES)
      return;
  }
  task->state->is_complete = !gnaw_has_skipped_values(enumerator);
  if (task->state->is_complete) return;
  /* The values that cannot be enumerated are searched instead. */
  struct gnaw_search_task random_task = *task;
  if (!has_budget) random_task.cases = GNAW_DEFAULT_CASES;
  gnaw_search_randomly(child, &random_task);
}
