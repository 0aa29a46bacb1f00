#include "prove/solver/z3_backend.h"

#include "prove/symbolic/work.h"
#include "tool/support/error.h"
#include "tool/support/text.h"

constexpr int64_t WORK_PER_QUERY = 1'000'000;
constexpr int64_t WORK_PER_TERM = 2000;
/* A context keeps every expression that was created in it. */
constexpr size_t MAX_TERMS_PER_CONTEXT = 1 << 20;

static Z3_context context;
static GHashTable *expressions; /* of the current query, by term_id */
static size_t translated_term_count;
static int64_t counted_steps;

void reset_z3(void) { g_clear_pointer(&context, Z3_del_context); }

/* Z3's own handler exits with 1, which would mean FAIL. */
static void handle_z3_error(Z3_context failed_context, Z3_error_code code) {
  raise_error("Z3 failed: %s", Z3_get_error_msg(failed_context, code));
}

static void prepare_context(void) {
  if (translated_term_count > MAX_TERMS_PER_CONTEXT || counted_steps > INT32_MAX) reset_z3();
  if (!expressions) expressions = g_hash_table_new(nullptr, nullptr);
  g_hash_table_remove_all(expressions);
  if (context) return;
  Z3_config config = Z3_mk_config();
  context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, handle_z3_error);
  translated_term_count = 0;
  counted_steps = 0;
}

static Z3_ast get_expression(term_id id) {
  return g_hash_table_lookup(expressions, GUINT_TO_POINTER(id));
}

static Z3_ast test_range(const struct z3_theory *theory, term_id id, bit_vector min,
                         bit_vector max) {
  return theory->test_range(context, &terms[id], get_expression(id), min, max);
}

static Z3_ast test_variable_bounds(const struct z3_theory *theory, term_id id) {
  const bit_vector first = get_first_value(&terms[id]), last = terms[terms[id].operands[1]].min;
  if (first <= last || first == last + 1)
    return test_range(theory, id, terms[id].min, terms[id].max);
  const Z3_ast parts[] = {test_range(theory, id, 0, last),
                          test_range(theory, id, first, terms[id].max)};
  return Z3_mk_or(context, 2, parts);
}

static void assert_query(const struct z3_theory *theory, const struct solver_query *query,
                         Z3_solver solver) {
  FOR_EACH(id, query->subterms) {
    const term_id *ids = terms[*id].operands;
    const Z3_ast operands[] = {get_expression(ids[0]), get_expression(ids[1]),
                               get_expression(ids[2])};
    g_hash_table_insert(expressions, GUINT_TO_POINTER(*id),
                        theory->translate_term(context, *id, operands));
    if (terms[*id].operation == OP_VARIABLE)
      Z3_solver_assert(context, solver, test_variable_bounds(theory, *id));
  }
  FOR_EACH(id, query->conditions) Z3_solver_assert(context, solver, test_range(theory, *id, 1, 1));
  translated_term_count += query->subterms.count;
}

static void set_step_limit(Z3_solver solver, int64_t max_steps) {
  Z3_params parameters = Z3_mk_params(context);
  Z3_params_inc_ref(context, parameters);
  Z3_params_set_uint(context, parameters, Z3_mk_string_symbol(context, "rlimit"),
                     (unsigned)CLAMP(max_steps, 1, INT32_MAX));
  Z3_params_set_bool(context, parameters, Z3_mk_string_symbol(context, "ctrl_c"), false);
  Z3_solver_set_params(context, solver, parameters);
  Z3_params_dec_ref(context, parameters);
}

/* Returns the steps since the last call. */
static int64_t count_new_steps(Z3_solver solver) {
  Z3_stats statistics = Z3_solver_get_statistics(context, solver);
  Z3_stats_inc_ref(context, statistics);
  const int64_t earlier_steps = counted_steps;
  for (unsigned i = 0; i < Z3_stats_size(context, statistics); i++)
    if (g_str_equal(Z3_stats_get_key(context, statistics, i), "rlimit count"))
      counted_steps = Z3_stats_is_uint(context, statistics, i)
                          ? Z3_stats_get_uint_value(context, statistics, i)
                          : (int64_t)Z3_stats_get_double_value(context, statistics, i);
  Z3_stats_dec_ref(context, statistics);
  return counted_steps - earlier_steps;
}

static void read_solution(Z3_solver solver, const struct solver_query *query,
                          variable_assignment *solution) {
  Z3_model model = Z3_solver_get_model(context, solver);
  Z3_model_inc_ref(context, model);
  FOR_EACH(id, query->subterms) {
    if (terms[*id].operation != OP_VARIABLE) continue;
    Z3_ast number;
    uint64_t bits = 0;
    if (Z3_model_eval(context, model, get_expression(*id), true, &number))
      Z3_get_numeral_uint64(context, number, &bits);
    GNAW_PUSH(solution, (struct variable_value){*id, bits});
  }
  Z3_model_dec_ref(context, model);
}

enum solver_answer solve_with_z3(const struct z3_theory *theory, const struct solver_query *query,
                                 int64_t max_work, variable_assignment *solution) {
  prepare_context();
  Z3_tactic tactic = Z3_mk_tactic(context, theory->tactic);
  Z3_tactic_inc_ref(context, tactic);
  Z3_solver solver = Z3_mk_solver_from_tactic(context, tactic);
  Z3_solver_inc_ref(context, solver);
  Z3_tactic_dec_ref(context, tactic);
  set_step_limit(solver, max_work / theory->work_per_step);
  assert_query(theory, query, solver);
  const Z3_lbool answer = Z3_solver_check(context, solver);
  if (answer == Z3_L_TRUE) read_solution(solver, query, solution);
  remaining_work -= WORK_PER_QUERY + WORK_PER_TERM * (int64_t)query->subterms.count +
                    theory->work_per_step * count_new_steps(solver);
  Z3_solver_dec_ref(context, solver);
  return answer == Z3_L_TRUE    ? ANSWER_SATISFIABLE
         : answer == Z3_L_FALSE ? ANSWER_UNSATISFIABLE
                                : ANSWER_UNKNOWN;
}
