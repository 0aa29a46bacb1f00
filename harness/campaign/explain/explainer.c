#include "campaign/explain/explainer.h"

#include "campaign/explain/advice.h"
#include "campaign/explain/analysis.h"
#include "campaign/explain/histogram.h"
#include "campaign/explain/locations.h"
#include "campaign/unreached_sites.h"
#include "execution/raw_target.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_REPORTED_BRANCHES = 10;
constexpr size_t MAX_REPORTED_FUNCTIONS = 10;
constexpr size_t MAX_COVERAGE_POINTS = 100;
constexpr double MIN_ANALYSIS_CPU_SECONDS = 10;

struct gnaw_explainer {
  struct gnaw_control_flow *graph;
  struct gnaw_block_coverage coverage; /* of one property at a time */
  bool *covered_edges;                 /* by any property or its setup; shared memory */
  struct gnaw_location_requests requests;
};

struct gnaw_explainer *gnaw_create_explainer(void) {
  struct gnaw_explainer *explainer = gnaw_allocate(1, sizeof *explainer);
  explainer->graph = gnaw_create_control_flow();
  gnaw_init_block_coverage(&explainer->coverage, explainer->graph);
  explainer->covered_edges = gnaw_map_pages(explainer->graph->edges.edge_count, GNAW_SHARED);
  return explainer;
}

void gnaw_start_profiling(const struct gnaw_explainer *explainer, struct gnaw_campaign *campaign) {
  campaign->profile =
      gnaw_create_profile(&explainer->graph->edges, (size_t)campaign->config->job_count);
}

static int compare_discoveries(const void *a, const void *b) {
  const struct gnaw_edge_discovery *x = a, *y = b;
  return x->execution_count < y->execution_count ? -1 : x->execution_count > y->execution_count;
}

/* Adds up the jobs' edges. The curve takes the jobs to run equally fast. */
static void add_edge_coverage(struct gnaw_explainer *explainer, const struct gnaw_profile *profile,
                              struct gnaw_explanation *explanation) {
  GNAW_VECTOR(struct gnaw_edge_discovery) discoveries = {};
  struct gnaw_coverage_point end = {.execution_count = gnaw_count_profiled_executions(profile)};
  uint64_t active_job_count = 0;
  for (size_t i = 0; i < profile->job_count; i++) {
    const struct gnaw_job_profile *job = gnaw_get_job_profile(profile, i);
    for (uint32_t k = 0; k < job->discovery_count; k++)
      GNAW_PUSH(&discoveries, job->discoveries[k]);
    end.seconds = GNAW_MAX(end.seconds, job->cpu_seconds);
    active_job_count += job->execution_count > 0;
  }
  gnaw_clear_block_coverage(&explainer->coverage);
  explanation->total_edge_count = profile->edges->edge_count;
  if (discoveries.count == 0) return;
  qsort(discoveries.items, discoveries.count, sizeof *discoveries.items, compare_discoveries);
  auto points = &explanation->coverage;
  for (size_t i = 0, last_interval = SIZE_MAX; i < discoveries.count; i++) {
    const struct gnaw_edge_discovery *discovery = &discoveries.items[i];
    if (explainer->coverage.case_counts[discovery->edge] > 0) continue;
    uint64_t case_count = 0;
    for (size_t k = 0; k < profile->job_count; k++)
      case_count += gnaw_get_job_profile(profile, k)->case_counts[discovery->edge];
    gnaw_add_edge_cases(&explainer->coverage, discovery->edge, case_count);
    explainer->covered_edges[discovery->edge] = true;
    uint64_t execution =
        GNAW_MIN(discovery->execution_count * active_job_count, end.execution_count);
    size_t interval = (size_t)(execution * MAX_COVERAGE_POINTS / (end.execution_count + 1));
    points->count -= interval == last_interval;
    GNAW_PUSH(points,
              (struct gnaw_coverage_point){execution, discovery->cpu_seconds, ++end.edge_count});
    last_interval = interval;
  }
  GNAW_PUSH(points, end);
  explanation->covered_edge_count = end.edge_count;
  free(discoveries.items);
}

static void add_draw_reports(const struct gnaw_profile *profile,
                             struct gnaw_explanation *explanation) {
  struct gnaw_hash_map reported_keys = {};
  GNAW_VECTOR(const struct gnaw_draw_profile *) same_draws = {};
  bool has_overflowed = false;
  for (size_t job = 0; job < profile->job_count; job++) {
    const struct gnaw_draw_profiles *draws = &gnaw_get_job_profile(profile, job)->draws;
    has_overflowed |= draws->has_overflowed;
    for (const struct gnaw_draw_profile *draw = draws->items; draw < draws->items + draws->count;
         draw++) {
      if (gnaw_get_map_value(&reported_keys, draw->key)) continue;
      gnaw_set_map_value(&reported_keys, draw->key, true);
      same_draws.count = 0;
      for (size_t other_job = job; other_job < profile->job_count; other_job++) {
        const struct gnaw_draw_profiles *others = &gnaw_get_job_profile(profile, other_job)->draws;
        for (size_t i = 0; i < others->count; i++)
          if (others->items[i].key == draw->key) GNAW_PUSH(&same_draws, &others->items[i]);
      }
      GNAW_PUSH(&explanation->draws, gnaw_summarize_draw(same_draws.items, same_draws.count));
    }
  }
  if (has_overflowed)
    GNAW_PUSH(
        &explanation->limitations,
        gnaw_format_text("Only the first %zu draws have a distribution.", GNAW_MAX_PROFILED_DRAWS));
  gnaw_free_hash_map(&reported_keys);
  free(same_draws.items);
}

/* Returns what the build lacks for blocked branches and their operands, or nullptr. */
static const char *describe_missing_instrumentation(const struct gnaw_control_flow *graph) {
  if (!GNAW_CAN_DECODE_MACHINE_CODE) return "Blocked branches are found only on x86-64.";
  if (graph->symbols.is_stripped)
    return "The program or an instrumented library is stripped, so its blocked branches are "
           "unknown. Link it without -s.";
  if (graph->functions.count == 0)
    return "This program has no coverage instrumentation, so its coverage and blocked branches are "
           "unknown. Use the fuzz program, or compile the property and the code under test with -g "
           "-fsanitize-coverage=trace-pc,trace-cmp.";
  if (!graph->has_comparisons)
    return "This program does not trace comparisons, so blocked branches have no operands or "
           "draws. Compile it with -fsanitize-coverage=trace-cmp as well.";
  return nullptr;
}

/* An interrupt is the usual end of a fuzzing run, so it does not end the analysis. */
static void run_analysis(struct gnaw_campaign *campaign, struct gnaw_worker *worker,
                         struct gnaw_analysis *analysis) {
  gnaw_start_worker(
      worker, &(struct gnaw_worker_request){.function = gnaw_analyze_cases, .context = analysis},
      false);
  enum gnaw_exit_kind exit_kind;
  while (!gnaw_poll_worker(worker, &exit_kind)) gnaw_wait_for_workers();
  if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR) gnaw_handle_usage_error(campaign, worker);
  if (exit_kind == GNAW_EXIT_KIND_FAILED) gnaw_handle_failure(campaign, worker, nullptr);
  if (!analysis->is_complete)
    gnaw_push_string(
        &campaign->result->explanation->limitations,
        exit_kind == GNAW_EXIT_KIND_FAILED
            ? "A case failed while the cases were run again, so some operands, draws and "
              "cases are missing."
            : "Running the cases again took too long, so some operands, draws and cases "
              "are missing.");
}

static void add_branch_reports(struct gnaw_explainer *explainer,
                               const struct gnaw_campaign *campaign,
                               struct gnaw_analysis *analysis) {
  const struct gnaw_session_config *config = campaign->config;
  struct gnaw_explanation *explanation = campaign->result->explanation;
  char *work_directory = config->mode == GNAW_SEARCH_FUZZER
                             ? gnaw_format_work_directory(&config->layout, campaign->property->name)
                             : nullptr;
  for (size_t i = 0; i < analysis->branches.count; i++) {
    const struct gnaw_blocker *blocker = &analysis->branches.items[i];
    struct gnaw_branch_report branch = {.case_count = blocker->case_count,
                                        .blocked_edge_count = blocker->blocked_edge_count};
    auto comparison = gnaw_find_deciding_comparison(&analysis->blocks[i]);
    gnaw_advise_on_branch(
        &branch,
        &(struct gnaw_branch_evidence){
            .comparison = comparison,
            .influences = &analysis->influences[i],
            .compared_literal = explainer->graph->blocks.items[blocker->block].compared_literal,
            .reaching_fraction = (double)blocker->case_count /
                                 (double)gnaw_count_profiled_executions(campaign->profile),
            .was_passed = analysis->was_passed[i],
            .property_name = campaign->property->name,
            .corpus_directory = campaign->result->corpus_directory,
            .work_directory = work_directory,
            .is_raw_target = gnaw_get_raw_target() != nullptr});
    GNAW_PUSH(&explanation->branches, branch);
    gnaw_request_branch_location(&explainer->requests, &explainer->coverage,
                                 comparison ? blocker->block : blocker->branch_block, explanation);
  }
  free(work_directory);
}

static void add_case_excerpts(const struct gnaw_analysis *analysis,
                              struct gnaw_explanation *explanation) {
  for (size_t i = 0; i < GNAW_SAMPLE_COUNT; i++)
    if (*analysis->samples[i].text)
      gnaw_push_string(&explanation->samples, analysis->samples[i].text);
  for (size_t i = 0; i < GNAW_SLOW_CASE_COUNT && *analysis->slow_cases[i].text; i++)
    GNAW_PUSH(&explanation->slow_cases,
              (struct gnaw_slow_case){gnaw_duplicate_text(analysis->slow_cases[i].text),
                                      analysis->slow_cases[i].cpu_seconds});
}

static void analyze_campaign(struct gnaw_explainer *explainer, struct gnaw_campaign *campaign) {
  struct gnaw_analysis *analysis = gnaw_map_pages(sizeof *analysis, GNAW_SHARED);
  analysis->campaign = campaign;
  analysis->startup_edges = explainer->covered_edges;
  analysis->max_cpu_seconds = MIN_ANALYSIS_CPU_SECONDS + campaign->result->seconds / 100;
  gnaw_blocker_list branches = analysis->branches =
      gnaw_rank_blocked_branches(&explainer->coverage);
  for (size_t i = 0; i < branches.count; i++) {
    const struct gnaw_basic_block *block = &explainer->graph->blocks.items[branches.items[i].block];
    analysis->blocks[i].start = block->start;
    analysis->blocks[i].end = block->end;
  }
  struct gnaw_worker *worker = gnaw_create_campaign_worker(campaign);
  run_analysis(campaign, worker, analysis);
  add_case_excerpts(analysis, campaign->result->explanation);
  add_branch_reports(explainer, campaign, analysis);
  gnaw_free_worker(worker);
  free(branches.items);
  gnaw_unmap_pages(analysis, sizeof *analysis);
}

/* A search that a finding or an error has ended says little about what blocks it. */
static bool has_ended_early(const struct gnaw_campaign *campaign) {
  const struct gnaw_property_result *result = campaign->result;
  bool has_finding = false;
  for (size_t i = 0; i < result->findings.count; i++)
    has_finding |= gnaw_needs_full_report(result->findings.items[i]);
  return campaign->should_stop && (has_finding || result->status != GNAW_STATUS_PASSED);
}

void gnaw_explain_campaign(struct gnaw_explainer *explainer, struct gnaw_campaign *campaign) {
  const struct gnaw_profile *profile = campaign->profile;
  if (!profile || gnaw_count_profiled_executions(profile) == 0) return;
  struct gnaw_explanation *explanation = gnaw_allocate(1, sizeof *explanation);
  campaign->result->explanation = explanation;
  const char *limitation = describe_missing_instrumentation(explainer->graph);
  bool is_cut_short = has_ended_early(campaign);
  if (is_cut_short)
    limitation = "A finding or an error ended the search, so it has no blocked branches, samples "
                 "or slowest cases.";
  if (limitation) gnaw_push_string(&explanation->limitations, limitation);
  add_edge_coverage(explainer, profile, explanation);
  add_draw_reports(profile, explanation);
  if (!is_cut_short) analyze_campaign(explainer, campaign);
}

/* Drops the branches that are not the user's, and the further copies that inlining made of one. */
static void select_reported_branches(struct gnaw_explanation *explanation) {
  struct gnaw_branch_report *branches = explanation->branches.items;
  size_t count = 0;
  for (size_t i = 0; i < explanation->branches.count; i++) {
    bool is_reported = branches[i].location && count < MAX_REPORTED_BRANCHES;
    for (size_t k = 0; k < count && is_reported; k++)
      is_reported = strcmp(branches[k].location, branches[i].location) != 0 ||
                    strcmp(branches[k].advice, branches[i].advice) != 0;
    if (is_reported)
      branches[count++] = branches[i];
    else
      gnaw_free_branch_report(&branches[i]);
  }
  explanation->branches.count = count;
}

static void add_uncalled_functions(struct gnaw_explainer *explainer,
                                   gnaw_function_list *functions) {
  gnaw_clear_block_coverage(&explainer->coverage);
  for (uint32_t edge = 0; edge < explainer->graph->edges.edge_count; edge++)
    if (explainer->covered_edges[edge]) gnaw_add_edge_cases(&explainer->coverage, edge, 1);
  gnaw_blocker_list blockers = gnaw_rank_uncalled_functions(&explainer->coverage);
  for (size_t i = 0; i < GNAW_MIN(blockers.count, MAX_REPORTED_FUNCTIONS); i++)
    GNAW_PUSH(functions, (struct gnaw_function_report){.blocked_edge_count =
                                                           blockers.items[i].blocked_edge_count});
  for (size_t i = 0; i < functions->count; i++)
    gnaw_request_function_location(&explainer->requests, blockers.items[i].block,
                                   &functions->items[i]);
  free(blockers.items);
}

void gnaw_finish_explanations(struct gnaw_explainer *explainer, struct gnaw_run_result *run) {
  if (gnaw_has_passed_every_search(run))
    add_uncalled_functions(explainer, &run->uncalled_functions);
  bool has_lines = gnaw_resolve_locations(&explainer->requests, explainer->graph);
  for (size_t i = 0; i < run->properties.count; i++) {
    struct gnaw_explanation *explanation = run->properties.items[i].explanation;
    if (!explanation) continue;
    select_reported_branches(explanation);
    if (!has_lines && explanation->branches.count > 0)
      gnaw_push_string(&explanation->limitations,
                       "Blocked branches have no source lines. Compile with -g, and install "
                       "llvm-symbolizer or addr2line.");
  }
  gnaw_unmap_pages(explainer->covered_edges, explainer->graph->edges.edge_count);
  gnaw_free_block_coverage(&explainer->coverage);
  gnaw_free_control_flow(explainer->graph);
  free(explainer);
}
