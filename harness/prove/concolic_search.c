#include "prove/concolic_search.h"

#include "base/hash_map.h"
#include "case_format/case_provider.h"
#include "corpus/input_format.h"
#include "corpus/saving.h"
#include "prove/guarded_execution.h"
#include "prove/machine/draws.h"
#include "prove/machine/edge_coverage.h"
#include "prove/native_run.h"
#include "prove/solver/solver.h"
#include "prove/symbolic/work.h"
#include "report/console.h"
#include "system/directory_tree.h"
#include "system/files.h"
#include "system/progress.h"
#include "tool/support/error.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

constexpr int64_t MAX_EXECUTION_WORK = WORK_PER_SECOND / 2;
constexpr int64_t MAX_QUERY_WORK = WORK_PER_SECOND / 4;
/* For one edge. */
constexpr uint64_t MAX_ATTEMPTS = 6;
constexpr uint64_t MAX_ATTEMPTS_PER_INPUT = 2;
/* A loop that compares bytes takes no new edge until its last, so the search negates the last
 * branch of a path this many times in a row. */
constexpr unsigned MAX_CHAIN_LENGTH = 16;
constexpr unsigned MAX_NATIVE_ATTEMPTS = 8;

struct concolic_input {
  GBytes *choices;
  size_t first_new_constraint;
  unsigned chain_length;
};

struct concolic_search {
  const struct prove_config *config;
  const struct program_property *property;
  struct gnaw_property_result *result;
  GQueue pending; /* of concolic_input */
  GHashTable *executed_inputs;
  struct gnaw_hash_map attempt_counts; /* by edge */
  string_list confirmed_locations;
  size_t followed_count, added_count, abandoned_count;
  const char *abandon_reason;
};

/* A failure does not end the search, since a real parser often has one that is known. */
static bool can_continue(const struct concolic_search *search) {
  return search->result->status <= GNAW_STATUS_FAILED;
}

static bool is_searching(const struct concolic_search *search) {
  return can_continue(search) && remaining_work >= 0;
}

static GBytes *copy_drawn_choices(void) {
  return g_bytes_new(get_drawn_trace()->choices, get_drawn_trace()->choices_size);
}

static struct gnaw_slice view_bytes(GBytes *bytes) {
  return (struct gnaw_slice){g_bytes_get_data(bytes, nullptr), g_bytes_get_size(bytes)};
}

/* Records the edges of `input`. Returns its choice bytes, or nullptr if they are not new. */
static GBytes *measure_input(struct concolic_search *search, const struct gnaw_input *input) {
  execute_with_guard(search->property, input, MODE_COVERAGE, MAX_EXECUTION_WORK);
  if (path.status == PATH_SKIPPED)
    gnaw_set_status(search->result, GNAW_STATUS_SKIPPED, "%s", path.reason);
  const char *location = path.status == PATH_FAILED ? format_source_location(path.source) : nullptr;
  if (location && search->confirmed_locations.count < MAX_NATIVE_ATTEMPTS &&
      !contains_string(search->confirmed_locations, location)) {
    GNAW_PUSH(&search->confirmed_locations, location);
    confirm_failure(search->config, get_drawn_trace(), search->result);
  }
  g_autoptr(GBytes) choices = copy_drawn_choices();
  if (g_hash_table_contains(search->executed_inputs, choices)) return nullptr;
  g_hash_table_add(search->executed_inputs, g_bytes_ref(choices));
  return choices;
}

static void queue_input(struct concolic_search *search, struct concolic_input input,
                        bool is_urgent) {
  (is_urgent ? g_queue_push_head : g_queue_push_tail)(&search->pending,
                                                      g_memdup2(&input, sizeof input));
}

static void measure_seed(struct concolic_search *search, const struct gnaw_input *input) {
  GBytes *choices = measure_input(search, input);
  if (choices) queue_input(search, (struct concolic_input){.choices = choices}, false);
  search->result->replayed++;
  if (path.status == PATH_ABANDONED && search->abandoned_count++ == 0)
    search->abandon_reason = format_text(
        "%s: %s", format_source_location(path.source),
        g_str_has_prefix(path.reason, "the budget") ? "the input runs too long" : path.reason);
}

static void measure_seed_file(struct concolic_search *search, const char *file_path) {
  static struct gnaw_byte_buffer content;
  if (!gnaw_read_file(file_path, &content))
    raise_error("cannot read %s: %s", file_path, strerror(errno));
  const struct gnaw_slice bytes = gnaw_get_buffer_slice(&content);
  if (gnaw_detect_input_format(file_path, bytes) < GNAW_FORMAT_CASE) {
    measure_seed(search, &(struct gnaw_input){.bytes = bytes, .is_raw = true});
    return;
  }
  static struct gnaw_case parsed;
  static struct gnaw_case_provider provider;
  static struct gnaw_match_result match;
  for (auto reader = gnaw_make_case_reader(bytes); gnaw_has_more_cases(&reader);) {
    if (!gnaw_parse_case(&reader, &parsed))
      raise_error("%s:%" PRIu32 ": %s", file_path, parsed.error_line, parsed.error);
    const struct gnaw_input input = gnaw_start_case_provider(&provider, &parsed, &match);
    measure_seed(search, &input);
  }
}

static int compare_input_sizes(const void *a, const void *b, void *) {
  const size_t x = g_bytes_get_size(((const struct concolic_input *)a)->choices);
  const size_t y = g_bytes_get_size(((const struct concolic_input *)b)->choices);
  return (x > y) - (x < y);
}

/* This is outside the budget, since an edge is new only if no input of the corpus takes it. */
static void measure_corpus(struct concolic_search *search) {
  const char *directory = search->config->seed_directory;
  struct gnaw_string_list files = {};
  if (!gnaw_list_files(directory, &files))
    raise_error("cannot read %s: %s", directory, strerror(errno));
  if (files.count == 0) raise_error("%s has no input to start from", directory);
  for (size_t i = 0; i < files.count && can_continue(search); i++) {
    if (gnaw_is_progress_due())
      gnaw_print_progress("replaying input %zu of %zu", i + 1, files.count);
    measure_seed_file(search, files.items[i]);
  }
  g_queue_sort(&search->pending, compare_input_sizes, nullptr);
}

/* The name is libFuzzer's, so that the fuzz program reads the file as one of its own. */
static void save_drawn_input(struct concolic_search *search) {
  const char *directory = search->config->seed_directory;
  const struct gnaw_slice file = encode_input_file(get_drawn_trace());
  g_autofree char *name = g_compute_checksum_for_data(G_CHECKSUM_SHA1, file.data, file.size);
  g_autofree char *saved_path = gnaw_save_new_file(directory, name, "", file, nullptr);
  if (!saved_path) raise_error("cannot write to %s: %s", directory, strerror(errno));
  search->added_count++;
}

/* `next` describes the solution, should it take no new edge. A chain length of 0 drops it. */
static enum solver_answer solve_and_measure(struct concolic_search *search, term_list prefix,
                                            term_id target, struct concolic_input next) {
  static struct gnaw_byte_buffer solution;
  const enum solver_answer answer =
      solve_condition(prefix, target, view_bytes(next.choices),
                      GNAW_MIN(MAX_QUERY_WORK, remaining_work), &solution);
  if (answer != ANSWER_SATISFIABLE) return answer;
  const size_t edge_count = count_covered_edges();
  next.choices =
      measure_input(search, &(struct gnaw_input){.bytes = gnaw_get_buffer_slice(&solution)});
  if (!next.choices || path.status == PATH_FAILED) return answer;
  if (count_covered_edges() > edge_count) {
    save_drawn_input(search);
    queue_input(search, (struct concolic_input){.choices = next.choices}, true);
  } else if (next.chain_length > 0) {
    queue_input(search, next, false);
  }
  return answer;
}

/* Returns the count before the increment. */
static uint64_t increment_count(struct gnaw_hash_map *counts, uint32_t edge) {
  const uint64_t count = gnaw_get_map_value(counts, edge);
  gnaw_set_map_value(counts, edge, count + 1);
  return count;
}

/* The condition alone is easier, and the prefix may fix more than the edge needs, such as the
 * length of an earlier loop. An edge that is too hard for the solver gets no further attempt. */
static void solve_blocked_edge(struct concolic_search *search, term_list prefix,
                               const struct path_constraint *branch, struct concolic_input next) {
  const term_id target = negate_term(branch->condition);
  enum solver_answer answer = solve_and_measure(search, (term_list){}, target, next);
  if (answer == ANSWER_SATISFIABLE && is_edge_blocked(branch->other_edge) && is_searching(search))
    answer = solve_and_measure(search, prefix, target, next);
  if (answer == ANSWER_UNKNOWN)
    gnaw_set_map_value(&search->attempt_counts, branch->other_edge, MAX_ATTEMPTS);
}

static void follow_input(struct concolic_search *search, const struct concolic_input *input) {
  static constraint_list constraints;
  static term_list prefix;
  static struct gnaw_hash_map attempt_counts;
  reset_solver(search->config->uses_only_z3);
  execute_with_guard(search->property, &(struct gnaw_input){.bytes = view_bytes(input->choices)},
                     MODE_CONCOLIC, 2 * MAX_EXECUTION_WORK);
  search->followed_count++;
  constraints.count = prefix.count = 0;
  gnaw_clear_hash_map(&attempt_counts);
  size_t last_branch = SIZE_MAX;
  FOR_EACH(constraint, path.constraints) {
    if (constraint->other_edge) last_branch = constraints.count;
    GNAW_PUSH(&constraints, *constraint);
  }
  for (size_t i = 0; i < constraints.count && is_searching(search); i++) {
    const struct path_constraint *constraint = &constraints.items[i];
    const uint32_t edge = constraint->other_edge;
    const bool is_blocked = is_edge_blocked(edge) &&
                            increment_count(&attempt_counts, edge) < MAX_ATTEMPTS_PER_INPUT &&
                            increment_count(&search->attempt_counts, edge) < MAX_ATTEMPTS;
    const bool extends_chain = i == last_branch && i >= input->first_new_constraint &&
                               input->chain_length < MAX_CHAIN_LENGTH;
    const struct concolic_input next = {.choices = input->choices,
                                        .first_new_constraint = i + 1,
                                        .chain_length =
                                            extends_chain ? input->chain_length + 1 : 0};
    if (is_blocked)
      solve_blocked_edge(search, prefix, constraint, next);
    else if (extends_chain)
      solve_and_measure(search, prefix, negate_term(constraint->condition), next);
    if (constraint->kind != CONSTRAINT_CHECK) GNAW_PUSH(&prefix, constraint->condition);
  }
}

static const char *format_summary(const struct concolic_search *search, size_t corpus_edge_count) {
  const char *stops = search->abandoned_count
                          ? format_text("; %zu stopped early, the first at %s",
                                        search->abandoned_count, search->abandon_reason)
                          : "";
  return format_text(
      "added %zu input%s to %s, with %zu edges beyond its %zu; followed %zu, %u pending%s",
      search->added_count, search->added_count == 1 ? "" : "s", search->config->seed_directory,
      count_covered_edges() - corpus_edge_count, corpus_edge_count, search->followed_count,
      search->pending.length, stops);
}

void extend_corpus(const struct prove_config *config, const struct program_property *property,
                   struct gnaw_property_result *result) {
  struct concolic_search search = {.config = config,
                                   .property = property,
                                   .result = result,
                                   .executed_inputs =
                                       g_hash_table_new(g_bytes_hash, g_bytes_equal)};
  prepare_native_calls(config->compiler_flags);
  reset_solver(config->uses_only_z3);
  measure_corpus(&search);
  const size_t corpus_edge_count = count_covered_edges();
  remaining_work = config->work_budget;
  while (search.pending.length > 0 && is_searching(&search) &&
         search.followed_count < config->max_paths) {
    if (gnaw_is_progress_due())
      gnaw_print_progress("%s: %zu inputs followed, %u pending, %zu added", property->name,
                          search.followed_count, search.pending.length, search.added_count);
    g_autofree struct concolic_input *input = g_queue_pop_head(&search.pending);
    follow_input(&search, input);
  }
  result->edge_count = (uint32_t)count_covered_edges();
  const char *summary = format_summary(&search, corpus_edge_count);
  const bool has_followed_nothing =
      search.abandoned_count == result->replayed && !search.added_count;
  if (result->status == GNAW_STATUS_FAILED) gnaw_print_notice("%s", summary);
  gnaw_set_status(result, has_followed_nothing ? GNAW_STATUS_GAVE_UP : GNAW_STATUS_PASSED, "%s",
                  summary);
}
