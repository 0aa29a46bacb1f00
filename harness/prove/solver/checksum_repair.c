#include "prove/solver/checksum_repair.h"

#include "prove/solver/choice_bytes.h"
#include "prove/solver/strategy.h"
#include "prove/symbolic/simplify.h"
#include "prove/symbolic/work.h"
#include "tool/support/text.h"

/* Between the bytes of a stored value, which shifts and ORs assemble. */
constexpr int MAX_DEPTH_DIFFERENCE = 12;

static term_list subterms;

static uint32_t get_entry(GHashTable *table, term_id id) {
  return GPOINTER_TO_UINT(g_hash_table_lookup(table, GUINT_TO_POINTER(id)));
}

static void set_entry(GHashTable *table, term_id id, uint32_t entry) {
  g_hash_table_insert(table, GUINT_TO_POINTER(id), GUINT_TO_POINTER(entry));
}

static int compare_depths(const void *a, const void *b, void *depths) {
  return (int)get_entry(depths, *(const term_id *)a) - (int)get_entry(depths, *(const term_id *)b);
}

/* A stored checksum is compared almost directly, while the data passes through many operations. So
 * this maps the variables that are nearest to the root of `condition` to themselves. */
static void free_shallow_variables(term_id condition, GHashTable *replacements) {
  g_autoptr(GHashTable) depths = g_hash_table_new(nullptr, nullptr);
  sort_subterms((term_list){.items = &condition, .count = 1}, &subterms);
  remaining_work -= 200 * (int64_t)subterms.count;
  static term_list variables;
  variables.count = 0;
  for (size_t i = subterms.count; i-- > 0;) {
    const struct term *term = &terms[subterms.items[i]];
    const uint32_t depth = get_entry(depths, subterms.items[i]) + 1;
    if (term->operation == OP_VARIABLE) GNAW_PUSH(&variables, subterms.items[i]);
    for (size_t k = 0; k < 3; k++)
      if (get_entry(depths, term->operands[k]) < depth) set_entry(depths, term->operands[k], depth);
  }
  g_qsort_with_data(variables.items, (int)variables.count, sizeof(term_id), compare_depths, depths);
  unsigned bit_count = 0;
  FOR_EACH(variable, variables) {
    if ((bit_count += terms[*variable].width) > MAX_STORED_CHECKSUM_BITS ||
        compare_depths(variable, variables.items, depths) > MAX_DEPTH_DIFFERENCE)
      break;
    set_entry(replacements, *variable, *variable);
  }
}

static term_id rebuild_term(term_id id, GHashTable *replacements) {
  const struct term *term = &terms[id];
  const term_id a = get_entry(replacements, term->operands[0]);
  const term_id b = get_entry(replacements, term->operands[1]);
  if (term->operation == OP_CONSTANT) return id;
  if (term->operation == OP_SELECT)
    return make_select_term(a, b, get_entry(replacements, term->operands[2]));
  return b ? make_binary_term(term->operation, a, b) : resize_term(term->operation, a, term->width);
}

/* Replaces each variable that is not free by its value in `choices`, and adds it to `solution`. */
static void fix_other_variables(term_list *conditions, struct gnaw_slice choices,
                                GHashTable *replacements, variable_assignment *solution) {
  sort_subterms(*conditions, &subterms);
  remaining_work -= 300 * (int64_t)subterms.count;
  FOR_EACH(id, subterms) {
    if (terms[*id].operation != OP_VARIABLE) {
      set_entry(replacements, *id, rebuild_term(*id, replacements));
      continue;
    }
    const uint64_t bits = read_variable(choices, *id);
    GNAW_PUSH(solution, (struct variable_value){*id, bits});
    if (!get_entry(replacements, *id))
      set_entry(replacements, *id, make_constant_term(bits, terms[*id].width));
  }
  FOR_EACH(id, *conditions) *id = get_entry(replacements, *id);
}

enum solver_answer solve_by_repair(const struct repair_query *query, int64_t max_work,
                                   variable_assignment *solution) {
  static struct gnaw_byte_buffer choices;
  static term_list conditions;
  gnaw_truncate_buffer(&choices, 0);
  gnaw_append_bytes(&choices, query->choices.data, query->choices.size);
  if (query->plain_conditions.count > 0) {
    const enum solver_answer answer = answer_query(query->plain_conditions, max_work, solution);
    if (answer != ANSWER_SATISFIABLE) return answer;
    FOR_EACH(value, *solution) write_variable(&choices, *value);
  }
  g_autoptr(GHashTable) replacements = g_hash_table_new(nullptr, nullptr);
  conditions.count = solution->count = 0;
  FOR_EACH(id, query->plain_conditions) GNAW_PUSH(&conditions, *id);
  FOR_EACH(id, query->checksum_conditions) {
    GNAW_PUSH(&conditions, *id);
    if (remaining_work < 0 || is_term_limit_reached()) return ANSWER_UNKNOWN;
    free_shallow_variables(*id, replacements);
  }
  fix_other_variables(&conditions, gnaw_get_buffer_slice(&choices), replacements, solution);
  /* The values of the free variables follow, and so replace, those in `solution`. */
  if (answer_query(conditions, max_work, solution) == ANSWER_SATISFIABLE) return ANSWER_SATISFIABLE;
  solution->count = 0;
  return ANSWER_UNKNOWN;
}
