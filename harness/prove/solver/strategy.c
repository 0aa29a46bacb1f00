#include "prove/solver/strategy.h"

#include "prove/solver/enumeration.h"
#include "prove/solver/z3_backend.h"
#include "prove/solver/z3_bit_vectors.h"
#include "prove/solver/z3_integers.h"

/* An enumeration within this is quicker than starting Z3. */
constexpr int64_t QUICK_ENUMERATION_WORK = 10'000'000;
/* A longer one stops at this, which still finds the solutions of most easy queries. */
constexpr int64_t TRIAL_ENUMERATION_WORK = 100'000;

bool is_enumeration_disabled;

static enum solver_answer solve_in_any_theory(const struct solver_query *query, int64_t max_work,
                                              variable_assignment *solution) {
  if (is_linear_query(query)) {
    const enum solver_answer answer = solve_with_z3(&integer_theory, query, max_work / 4, solution);
    if (answer != ANSWER_UNKNOWN) return answer;
    max_work -= max_work / 4;
  }
  return solve_with_z3(&bit_vector_theory, query, max_work, solution);
}

enum solver_answer answer_query(term_list conditions, int64_t max_work,
                                variable_assignment *solution) {
  static struct solver_query query;
  query.conditions = conditions;
  sort_subterms(conditions, &query.subterms);
  if (is_enumeration_disabled) return solve_in_any_theory(&query, max_work, solution);
  const double work = estimate_enumeration_work(&query);
  enum solver_answer answer = solve_by_enumeration(
      &query, work <= QUICK_ENUMERATION_WORK ? 2 * QUICK_ENUMERATION_WORK : TRIAL_ENUMERATION_WORK,
      solution);
  if (answer != ANSWER_UNKNOWN) return answer;
  const bool can_enumerate = work <= (double)max_work;
  answer = solve_in_any_theory(&query, can_enumerate ? (int64_t)work / 8 : max_work, solution);
  if (answer != ANSWER_UNKNOWN || !can_enumerate) return answer;
  return solve_by_enumeration(&query, 2 * max_work, solution);
}
