#include "prove/solver/solver.h"

#include "prove/solver/checksum_repair.h"
#include "prove/solver/choice_bytes.h"
#include "prove/solver/strategy.h"
#include "prove/solver/z3_backend.h"
#include "prove/symbolic/work.h"
#include "tool/support/text.h"

#include <stdlib.h>

constexpr size_t MAX_CACHED_TERMS = 4 << 20;

struct cached_answer {
  enum solver_answer answer;
  variable_assignment solution;
};

static GHashTable *variable_lists; /* from a condition to a term_list */
static GHashTable *cached_answers; /* from the GBytes of a list of conditions */
static size_t cached_term_count;

static void free_variable_list(void *list) {
  free(((term_list *)list)->items);
  free(list);
}

static void free_cached_answer(void *cached) {
  free(((struct cached_answer *)cached)->solution.items);
  free(cached);
}

static void clear_caches(void) {
  if (!variable_lists) {
    variable_lists = g_hash_table_new_full(nullptr, nullptr, nullptr, free_variable_list);
    cached_answers = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                           (GDestroyNotify)g_bytes_unref, free_cached_answer);
  }
  g_hash_table_remove_all(variable_lists);
  g_hash_table_remove_all(cached_answers);
  cached_term_count = 0;
}

void reset_solver(bool only_z3) {
  is_enumeration_disabled = only_z3;
  clear_caches();
  clear_terms();
  reset_z3();
}

static const term_list *get_variables(term_id condition) {
  term_list *variables = g_hash_table_lookup(variable_lists, GUINT_TO_POINTER(condition));
  if (variables) return variables;
  static term_list subterms;
  sort_subterms((term_list){.items = &condition, .count = 1}, &subterms);
  variables = gnaw_allocate(1, sizeof *variables);
  FOR_EACH(id, subterms) {
    if (terms[*id].operation == OP_VARIABLE) GNAW_PUSH(variables, *id);
  }
  remaining_work -= 30 * (int64_t)subterms.count;
  cached_term_count += 32 + variables->count;
  g_hash_table_insert(variable_lists, GUINT_TO_POINTER(condition), variables);
  return variables;
}

static void add_variables(GHashTable *set, term_id condition) {
  const term_list *variables = get_variables(condition);
  FOR_EACH(variable, *variables) g_hash_table_add(set, GUINT_TO_POINTER(*variable));
}

static bool shares_variable(GHashTable *set, term_id condition) {
  const term_list *variables = get_variables(condition);
  remaining_work -= 20 + 10 * (int64_t)variables->count;
  FOR_EACH(variable, *variables) {
    if (g_hash_table_contains(set, GUINT_TO_POINTER(*variable))) return true;
  }
  return false;
}

/* Replaces `slice` by the conditions of `prefix` that are connected to `target` by variables, and
 * `target`. The other conditions stay true, since their variables keep their values. */
static void slice_conditions(term_list prefix, term_id target, term_list *slice) {
  g_autoptr(GHashTable) variables = g_hash_table_new(nullptr, nullptr);
  bool *is_included = gnaw_allocate(prefix.count, sizeof(bool));
  add_variables(variables, target);
  for (unsigned known_count = 0; known_count < g_hash_table_size(variables);) {
    known_count = g_hash_table_size(variables);
    for (size_t i = prefix.count; i-- > 0;) {
      if (is_included[i] || !shares_variable(variables, prefix.items[i])) continue;
      is_included[i] = true;
      add_variables(variables, prefix.items[i]);
    }
  }
  slice->count = 0;
  for (size_t i = 0; i < prefix.count; i++)
    if (is_included[i]) GNAW_PUSH(slice, prefix.items[i]);
  GNAW_PUSH(slice, target);
  free(is_included);
}

static bool may_compare_checksum(term_id condition) {
  constexpr size_t MIN_VARIABLE_COUNT = 6;
  const term_list *variables = get_variables(condition);
  unsigned bit_count = 0;
  FOR_EACH(variable, *variables) bit_count += terms[*variable].width;
  return variables->count >= MIN_VARIABLE_COUNT && bit_count > MAX_STORED_CHECKSUM_BITS;
}

static enum solver_answer solve_slice(term_list slice, struct gnaw_slice choices, int64_t max_work,
                                      variable_assignment *solution) {
  static struct repair_query query;
  query.plain_conditions.count = query.checksum_conditions.count = 0;
  query.choices = choices;
  FOR_EACH(condition, slice) {
    term_list *list =
        may_compare_checksum(*condition) ? &query.checksum_conditions : &query.plain_conditions;
    GNAW_PUSH(list, *condition);
  }
  const enum solver_answer answer = query.checksum_conditions.count > 0
                                        ? solve_by_repair(&query, max_work / 4, solution)
                                        : ANSWER_UNKNOWN;
  return answer == ANSWER_UNKNOWN ? answer_query(slice, max_work, solution) : answer;
}

enum solver_answer solve_condition(term_list prefix, term_id target, struct gnaw_slice choices,
                                   int64_t max_work, struct gnaw_byte_buffer *solution) {
  if (is_constant_term(target) && !terms[target].min) return ANSWER_UNSATISFIABLE;
  if (cached_term_count > MAX_CACHED_TERMS) clear_caches();
  static term_list slice;
  slice_conditions(prefix, target, &slice);
  g_autoptr(GBytes) key = g_bytes_new(slice.items, slice.count * sizeof(term_id));
  struct cached_answer *cached = g_hash_table_lookup(cached_answers, key);
  if (!cached || cached->answer == ANSWER_UNKNOWN) {
    cached = gnaw_allocate(1, sizeof *cached);
    cached->answer = solve_slice(slice, choices, max_work, &cached->solution);
    cached_term_count += 96 + slice.count + 4 * cached->solution.count;
    g_hash_table_replace(cached_answers, g_bytes_ref(key), cached);
  }
  if (cached->answer != ANSWER_SATISFIABLE) return cached->answer;
  gnaw_truncate_buffer(solution, 0);
  gnaw_append_bytes(solution, choices.data, choices.size);
  FOR_EACH(value, cached->solution) write_variable(solution, *value);
  remaining_work -= (int64_t)solution->size;
  return ANSWER_SATISFIABLE;
}
