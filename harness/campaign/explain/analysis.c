#include "campaign/explain/analysis.h"

#include "campaign/search_loops.h"
#include "case_format/print.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_EXCERPT_LINE_COUNT = 24;
constexpr size_t MAX_EXCERPT_LINE_SIZE = 400;

struct analysis_worker {
  struct gnaw_child *child;
  struct gnaw_analysis *analysis;
  struct gnaw_operand_watch watch;
  const struct gnaw_watched_comparison *probed_comparison;
  double cpu_seconds; /* of all its cases */
};

static bool has_time_left(const struct analysis_worker *worker) {
  return worker->cpu_seconds < worker->analysis->max_cpu_seconds;
}

/* Returns the case's CPU time. */
static double execute_choices(struct analysis_worker *worker, struct gnaw_slice choices) {
  const struct gnaw_campaign *campaign = worker->analysis->campaign;
  gnaw_begin_profiled_case(campaign->profile);
  enum gnaw_execution_status status =
      gnaw_execute_in_child(worker->child, &(struct gnaw_input){.bytes = choices});
  double seconds = gnaw_get_case_cpu_seconds();
  gnaw_stop_operand_watch();
  gnaw_end_child_on_new_failure(worker->child, campaign, status);
  worker->cpu_seconds += seconds;
  return seconds;
}

/* Prints the latest case. What it omits is marked, so that an excerpt never parses as a case. */
static void print_case_excerpt(struct gnaw_case_excerpt *excerpt, const struct gnaw_child *child) {
  struct gnaw_byte_buffer text = {}, out = {};
  gnaw_print_case(&text, child->config.property->name, &child->config.state->decoder->trace);
  size_t omitted_count = 0, line_count = 0;
  for (const char *line = text.data; *line;) {
    size_t size = strcspn(line, "\n"), kept_size = GNAW_MIN(size, MAX_EXCERPT_LINE_SIZE);
    if (omitted_count > 0 || line_count++ == MAX_EXCERPT_LINE_COUNT ||
        out.size + kept_size + 100 > sizeof excerpt->text) {
      omitted_count++;
    } else {
      gnaw_append_bytes(&out, line, kept_size);
      gnaw_append_format(&out, size > kept_size ? "... (%zu more characters)\n" : "\n",
                         size - kept_size);
    }
    line += size + (line[size] == '\n');
  }
  if (omitted_count > 0) gnaw_append_format(&out, "... (%zu more lines)\n", omitted_count);
  memcpy(excerpt->text, gnaw_get_buffer_text(&out), out.size + 1);
  gnaw_free_buffer(&text);
  gnaw_free_buffer(&out);
}

static struct gnaw_slice get_kept_choices(const struct gnaw_kept_case *kept) {
  return (struct gnaw_slice){kept->choices, kept->size};
}

static void print_kept_samples(struct analysis_worker *worker) {
  const struct gnaw_profile *profile = worker->analysis->campaign->profile;
  for (size_t i = 0; i < GNAW_SAMPLE_COUNT; i++) {
    const struct gnaw_kept_case *kept =
        &gnaw_get_job_profile(profile, i % profile->job_count)->samples[i];
    if (!kept->is_used || !has_time_left(worker)) continue;
    execute_choices(worker, get_kept_choices(kept));
    print_case_excerpt(&worker->analysis->samples[i], worker->child);
  }
}

static void insert_slow_case(struct gnaw_case_excerpt slow_cases[GNAW_SLOW_CASE_COUNT],
                             struct gnaw_case_excerpt excerpt) {
  for (size_t i = 0; i < GNAW_SLOW_CASE_COUNT; i++)
    if (strcmp(slow_cases[i].text, excerpt.text) == 0) return;
  for (size_t i = 0; i < GNAW_SLOW_CASE_COUNT; i++) {
    if (*slow_cases[i].text && slow_cases[i].cpu_seconds >= excerpt.cpu_seconds) continue;
    struct gnaw_case_excerpt displaced = slow_cases[i];
    slow_cases[i] = excerpt;
    excerpt = displaced;
  }
}

/* The search's own timing includes one-time costs, such as page faults. */
static void time_slow_cases(struct analysis_worker *worker) {
  const struct gnaw_profile *profile = worker->analysis->campaign->profile;
  for (size_t i = 0; i < profile->job_count * GNAW_SLOW_CANDIDATE_COUNT; i++) {
    const struct gnaw_kept_case *kept =
        &gnaw_get_job_profile(profile, i % profile->job_count)->slow_cases[i / profile->job_count];
    if (!kept->is_used || !has_time_left(worker)) continue;
    struct gnaw_case_excerpt excerpt = {.cpu_seconds = kept->cpu_seconds};
    for (int run = 0; run < (kept->cpu_seconds < 0.01 ? 2 : 1); run++) {
      double seconds = execute_choices(worker, get_kept_choices(kept));
      excerpt.cpu_seconds = GNAW_MIN(excerpt.cpu_seconds, seconds);
    }
    print_case_excerpt(&excerpt, worker->child);
    insert_slow_case(worker->analysis->slow_cases, excerpt);
  }
}

/* Returns whether the probed comparison ran. */
static bool watch_execution(struct analysis_worker *worker, struct gnaw_slice choices,
                            bool is_kept) {
  struct gnaw_analysis *analysis = worker->analysis;
  if (!has_time_left(worker)) return false;
  gnaw_start_operand_watch(&worker->watch, is_kept ? choices : (struct gnaw_slice){});
  execute_choices(worker, choices);
  for (size_t i = 0; i < analysis->branches.count && !is_kept; i++)
    analysis->was_passed[i] |= gnaw_get_hit_count(analysis->campaign->profile->edges,
                                                  analysis->branches.items[i].first_edge) > 0;
  return worker->probed_comparison &&
         worker->probed_comparison->latest_execution == worker->watch.execution;
}

static bool probe_choices(void *worker, struct gnaw_slice choices) {
  return watch_execution(worker, choices, false);
}

static void watch_queued_inputs(struct analysis_worker *worker,
                                const struct gnaw_shared_queue *queue) {
  size_t cursor = 0;
  /* Half of the time is for the probes. */
  for (struct gnaw_slice choices; 2 * worker->cpu_seconds < worker->analysis->max_cpu_seconds &&
                                  gnaw_read_shared_queue(queue, &cursor, &choices);)
    watch_execution(worker, choices, true);
}

static bool has_watched_switch(struct gnaw_analysis *analysis) {
  for (size_t i = 0; i < analysis->branches.count; i++) {
    auto comparison = gnaw_find_deciding_comparison(&analysis->blocks[i]);
    if (comparison && comparison->cases) return true;
  }
  return false;
}

static void analyze_branches(struct analysis_worker *worker) {
  struct gnaw_analysis *analysis = worker->analysis;
  watch_queued_inputs(worker, analysis->campaign->profile->covering_inputs);
  /* Only now is it known which cases of a switch never match. */
  if (has_watched_switch(analysis))
    watch_queued_inputs(worker, analysis->campaign->profile->covering_inputs);
  watch_queued_inputs(worker, analysis->campaign->profile->closer_inputs);
  for (size_t i = 0; i < analysis->branches.count; i++) {
    auto comparison = worker->probed_comparison =
        gnaw_find_deciding_comparison(&analysis->blocks[i]);
    if (comparison && watch_execution(worker, comparison->closest_input, true))
      gnaw_find_influences(&analysis->influences[i], comparison,
                           &worker->child->config.state->decoder->trace, probe_choices, worker);
  }
}

void gnaw_analyze_cases(struct gnaw_child *child, const void *context) {
  struct gnaw_analysis *analysis = (struct gnaw_analysis *)context;
  struct analysis_worker worker = {
      .child = child,
      .analysis = analysis,
      .watch = {.blocks = analysis->blocks, .block_count = analysis->branches.count}};
  const struct gnaw_edge_observer *edges = analysis->campaign->profile->edges;
  struct gnaw_edge_hit *hits = gnaw_allocate(edges->edge_count, sizeof *hits);
  for (uint32_t i = gnaw_list_edge_hits(edges, hits); i-- > 0;)
    analysis->startup_edges[hits[i].edge] = true;
  free(hits);
  print_kept_samples(&worker);
  time_slow_cases(&worker);
  if (analysis->branches.count > 0) analyze_branches(&worker);
  analysis->is_complete = has_time_left(&worker);
}
