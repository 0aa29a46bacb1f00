#include "prove/path_search.h"

#include "base/random.h"
#include "prove/machine/draws.h"
#include "prove/machine/interpreter.h"
#include "prove/machine/reached_checks.h"
#include "prove/native_run.h"
#include "prove/solver/solver.h"
#include "prove/symbolic/work.h"
#include "system/progress.h"

#include <inttypes.h>
#include <stdlib.h>

/* A query that needs more work than this waits until the easy ones are done. */
constexpr int64_t EASY_QUERY_WORK = WORK_PER_SECOND / 4;
/* Once no proof is possible, the search for a failure continues for this long. */
constexpr int64_t UNDECIDED_SEARCH_WORK = WORK_PER_SECOND;
/* Breadth-first order finds short counterexamples; past this, depth-first order saves memory. */
constexpr unsigned MAX_BREADTH_FIRST_PATHS = 1024;
constexpr unsigned MAX_NATIVE_ATTEMPTS = 8;

/* A set of paths that share their first `prefix_count` constraints with an executed one. */
struct path_subtree {
  struct gnaw_byte_buffer
      choices; /* of a member, or of that executed path until `target` is solved */
  size_t prefix_count;
  uint64_t prefix_hash;
  /* Its next constraint is `target`, unless `subject` is set: then it is a value of that, from
   * `min` to `max`. With `violates_check`, only one input of it is executed, which must fail. */
  term_id target, subject;
  uint64_t min, max;
  bool violates_check;
  LLVMValueRef source;
  term_list prefix; /* a copy, while it waits for the solver */
};

struct path_search {
  const struct prove_config *config;
  const struct program_property *property;
  struct gnaw_property_result *result;
  GQueue solved, postponed; /* of path_subtree */
  uint64_t path_count, passed_count;
  const char *undecided_reason, *changed_global;
  string_list assumptions, confirmed_locations;
  bool has_searched_natively;
};

static void free_subtree(void *data) {
  struct path_subtree *subtree = data;
  gnaw_free_buffer(&subtree->choices);
  free(subtree->prefix.items);
  free(subtree);
}

static void mark_undecided(struct path_search *search, LLVMValueRef source, const char *reason) {
  if (search->undecided_reason) return;
  search->undecided_reason = format_text(
      "%s: %s", source ? format_source_location(source) : search->property->location, reason);
  remaining_work = GNAW_MIN(remaining_work, UNDECIDED_SEARCH_WORK);
}

static void add_assumption(struct path_search *search, const char *text) {
  if (!contains_string(search->assumptions, text))
    GNAW_PUSH(&search->assumptions, gnaw_duplicate_text(text));
}

static void print_progress(const struct path_search *search) {
  if (gnaw_is_progress_due())
    gnaw_print_progress("%s: %" PRIu64 " paths done, %u pending, %" PRId64 "%% of the budget left",
                        search->property->name, search->path_count,
                        search->solved.length + search->postponed.length,
                        GNAW_MAX(remaining_work, 0) / (search->config->work_budget / 100));
}

/* Returns ANSWER_SATISFIABLE after queueing `subtree` with an input of its own. */
static enum solver_answer solve_subtree(struct path_search *search, struct path_subtree subtree,
                                        term_list prefix, struct gnaw_slice choices,
                                        int64_t max_work) {
  print_progress(search);
  subtree.choices = (struct gnaw_byte_buffer){};
  subtree.prefix = (term_list){};
  const enum solver_answer answer =
      solve_condition(prefix, subtree.target, choices, max_work, &subtree.choices);
  if (answer != ANSWER_SATISFIABLE) return answer;
  const bool is_urgent = subtree.violates_check || search->solved.length > MAX_BREADTH_FIRST_PATHS;
  (is_urgent ? g_queue_push_head : g_queue_push_tail)(&search->solved,
                                                      g_memdup2(&subtree, sizeof subtree));
  return answer;
}

static void add_subtree(struct path_search *search, struct path_subtree subtree, term_list prefix) {
  if (remaining_work < 0) {
    mark_undecided(search, subtree.source, "the budget of --time is exhausted");
    return;
  }
  const struct gnaw_trace *trace = get_drawn_trace();
  const struct gnaw_slice choices = {trace->choices, trace->choices_size};
  if (solve_subtree(search, subtree, prefix, choices, GNAW_MIN(EASY_QUERY_WORK, remaining_work)) !=
      ANSWER_UNKNOWN)
    return;
  gnaw_append_bytes(&subtree.choices, choices.data, choices.size);
  FOR_EACH(condition, prefix) GNAW_PUSH(&subtree.prefix, *condition);
  g_queue_push_tail(&search->postponed, g_memdup2(&subtree, sizeof subtree));
}

static void add_value_range(struct path_search *search, struct path_subtree subtree,
                            term_list prefix, uint64_t min, uint64_t max) {
  const term_id subject = subtree.subject;
  const unsigned width = terms[subject].width;
  const term_id is_low =
      make_binary_term(OP_UNSIGNED_LESS, subject, make_constant_term(min, width));
  const term_id is_high =
      make_binary_term(OP_UNSIGNED_LESS, make_constant_term(max, width), subject);
  subtree.target = negate_term(make_binary_term(OP_OR, is_low, is_high));
  subtree.min = min;
  subtree.max = max;
  add_subtree(search, subtree, prefix);
}

/* Adds the values of the subject from `min` to `max`, other than the one that this path has. */
static void add_other_values(struct path_search *search, struct path_subtree subtree,
                             term_list prefix, uint64_t value, uint64_t min, uint64_t max) {
  if (value > min) add_value_range(search, subtree, prefix, min, value - 1);
  if (value < max) add_value_range(search, subtree, prefix, value + 1, max);
}

static uint64_t extend_hash(uint64_t hash, const struct path_constraint *constraint) {
  return gnaw_mix_bits(hash + constraint->condition);
}

/* Adds every path that leaves the current one within `parent`, and every violation of a check. */
static void expand_path(struct path_search *search, const struct path_subtree *parent) {
  static term_list prefix;
  prefix.count = 0;
  uint64_t hash = 0;
  term_id checks = 0;
  for (size_t i = 0; i < path.constraints.count; i++) {
    const struct path_constraint *constraint = &path.constraints.items[i];
    const bool is_new = i > parent->prefix_count || !parent->target;
    struct path_subtree subtree = {.prefix_count = i,
                                   .prefix_hash = hash,
                                   .subject = constraint->subject,
                                   .source = constraint->source};
    if (is_new && constraint->kind == CONSTRAINT_CHECK) {
      /* Consecutive checks take one query. */
      checks =
          checks ? make_binary_term(OP_AND, checks, constraint->condition) : constraint->condition;
      if (i + 1 == path.constraints.count || constraint[1].kind != CONSTRAINT_CHECK) {
        subtree.target = negate_term(checks);
        subtree.violates_check = true;
        add_subtree(search, subtree, prefix);
        checks = 0;
      }
    } else if (is_new && constraint->kind == CONSTRAINT_BRANCH) {
      subtree.target = negate_term(constraint->condition);
      add_subtree(search, subtree, prefix);
    } else if (constraint->kind == CONSTRAINT_VALUE && (is_new || i == parent->prefix_count)) {
      const struct term *subject = &terms[constraint->subject];
      add_other_values(search, subtree, prefix, constraint->value,
                       is_new ? (uint64_t)subject->min : parent->min,
                       is_new ? (uint64_t)subject->max : parent->max);
    }
    if (constraint->kind != CONSTRAINT_CHECK) GNAW_PUSH(&prefix, constraint->condition);
    hash = extend_hash(hash, constraint);
  }
}

/* An input outside its subtree would mean that the terms and the concrete values disagree. */
static bool is_path_in_subtree(const struct path_subtree *subtree) {
  if (!subtree->target) return true;
  if (subtree->violates_check || path.constraints.count <= subtree->prefix_count) return false;
  uint64_t hash = 0;
  for (size_t i = 0; i < subtree->prefix_count; i++)
    hash = extend_hash(hash, &path.constraints.items[i]);
  const struct path_constraint *next = &path.constraints.items[subtree->prefix_count];
  return hash == subtree->prefix_hash && next->subject == subtree->subject &&
         (next->subject ? next->value >= subtree->min && next->value <= subtree->max
                        : next->condition == subtree->target);
}

/* The native program also runs an abandoned path, since it may fail where the model stops. */
static void handle_unfinished_path(struct path_search *search) {
  const char *location = format_source_location(path.source);
  const char *denial = "the native program has not confirmed it";
  if (search->confirmed_locations.count < MAX_NATIVE_ATTEMPTS && !is_path_out_of_work() &&
      (path.status == PATH_FAILED || !contains_string(search->confirmed_locations, location))) {
    GNAW_PUSH(&search->confirmed_locations, location);
    denial = confirm_failure(search->config, get_drawn_trace(), search->result);
  }
  if (denial)
    mark_undecided(search, path.source,
                   path.status == PATH_FAILED ? format_text("%s, but %s", path.reason, denial)
                                              : path.reason);
}

static void explore_subtree(struct path_search *search, const struct path_subtree *subtree) {
  const struct gnaw_input input = {.bytes = gnaw_get_buffer_slice(&subtree->choices)};
  execute_property(search->property, &input, MODE_PROOF);
  search->path_count++;
  search->passed_count += path.status == PATH_PASSED;
  FOR_EACH(text, path.assumptions) add_assumption(search, *text);
  if (path.changed_global) search->changed_global = path.changed_global;
  if (path.status == PATH_DISCARDED && *path.reason) add_assumption(search, path.reason);
  if (path.status == PATH_SKIPPED)
    gnaw_set_status(search->result, GNAW_STATUS_SKIPPED, "%s", path.reason);
  if (path.status == PATH_FAILED || path.status == PATH_ABANDONED) handle_unfinished_path(search);
  if (search->result->status != GNAW_STATUS_PASSED) return;
  if (is_path_in_subtree(subtree))
    expand_path(search, subtree);
  else
    mark_undecided(search, subtree->source, "internal error: an input left its predicted path");
}

static void search_natively_once(struct path_search *search) {
  if (!search->has_searched_natively && search->result->status == GNAW_STATUS_PASSED)
    search_natively(search->config, search->result);
  search->has_searched_natively = true;
}

static void retry_postponed_subtree(struct path_search *search) {
  struct path_subtree *subtree = g_queue_pop_head(&search->postponed);
  if (solve_subtree(search, *subtree, subtree->prefix, gnaw_get_buffer_slice(&subtree->choices),
                    remaining_work - remaining_work / 16) == ANSWER_UNKNOWN)
    mark_undecided(search, subtree->source, "the solver has no answer within the budget of --time");
  free_subtree(subtree);
}

static void explore_all_paths(struct path_search *search) {
  explore_subtree(search, &(struct path_subtree){});
  while (search->result->status == GNAW_STATUS_PASSED &&
         search->solved.length + search->postponed.length > 0) {
    const struct path_subtree *next =
        g_queue_peek_head(search->solved.length > 0 ? &search->solved : &search->postponed);
    if (remaining_work < 0 || search->path_count >= search->config->max_paths) {
      mark_undecided(search, next->source,
                     remaining_work < 0 ? "the budget of --time is exhausted"
                                        : "the limit of --max-paths is reached");
      return;
    }
    if (search->solved.length > 0) {
      struct path_subtree *subtree = g_queue_pop_head(&search->solved);
      explore_subtree(search, subtree);
      free_subtree(subtree);
    } else if (!search->has_searched_natively) {
      search_natively_once(search);
    } else {
      retry_postponed_subtree(search);
    }
  }
}

static const char *format_path_count(uint64_t count) {
  return format_text("%" PRIu64 " path%s", count, count == 1 ? "" : "s");
}

static const char *decide_verdict(const struct path_search *search) {
  struct gnaw_property_result *result = search->result;
  const char *paths = format_path_count(search->path_count);
  if (result->status == GNAW_STATUS_FAILED) return "FAIL";
  if (search->undecided_reason) {
    gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "%s; %s executed, %u pending",
                    search->undecided_reason, paths,
                    search->solved.length + search->postponed.length);
    return "UNDECIDED";
  }
  if (search->passed_count == 0) {
    gnaw_set_status(result, GNAW_STATUS_GAVE_UP, "no input meets the assumptions; %s", paths);
    return "VACUOUS";
  }
  gnaw_set_status(result, GNAW_STATUS_PASSED, "no failure on %s",
                  format_path_count(search->passed_count));
  list_unreached_checks(result->name, &result->unexecuted_checks);
  return "PROVED";
}

void prove_property(const struct prove_config *config, const struct program_property *property,
                    struct gnaw_property_result *result) {
  struct path_search search = {.config = config,
                               .property = property,
                               .result = result,
                               .has_searched_natively = config->skips_native_search};
  reset_solver(config->uses_only_z3);
  remaining_work = config->work_budget;
  explore_all_paths(&search);
  /* A sequence of cases in one process may fail where each alone passes. */
  if (search.undecided_reason || search.changed_global) search_natively_once(&search);
  if (search.changed_global)
    add_assumption(&search, format_text("no earlier case has changed global state, such as %s",
                                        search.changed_global));
  const string_list bounds = take_draw_bounds();
  if (result->status != GNAW_STATUS_SKIPPED && result->status != GNAW_STATUS_ERROR) {
    struct gnaw_proof_report *proof = gnaw_allocate(1, sizeof *proof);
    proof->verdict = decide_verdict(&search);
    proof->path_count =
        result->status == GNAW_STATUS_PASSED ? search.passed_count : search.path_count;
    FOR_EACH(line, bounds) gnaw_push_string(&proof->bounds, *line);
    FOR_EACH(line, search.assumptions) gnaw_push_string(&proof->assumptions, *line);
    result->proof = proof;
  }
  g_queue_clear_full(&search.solved, free_subtree);
  g_queue_clear_full(&search.postponed, free_subtree);
}
