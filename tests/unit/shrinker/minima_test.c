/* Every start reaches the minimum, within a budget of executions. */
#include "problems.h"
#include "suite.h"

#include <string.h>

constexpr unsigned SEARCHED_CASES = 20000;

/* Returns the mean executions, counting those that mark the values that do not matter. */
static double check_minimum(const struct problem *problem, enum start_kind start, unsigned seeds) {
  struct fixture fixture;
  open_fixture(&fixture, problem->name);
  uint64_t executions = 0, found = 0;
  for (unsigned seed = 1; seed <= seeds; seed++) {
    if (!find_failure(&fixture, start, seed, start == START_UNIFORM ? 200 : SEARCHED_CASES))
      continue;
    shrink_failure(&fixture, true, nullptr);
    if (!has_reached_minimum(&fixture, problem->minimum) || fixture.result.is_cut_short)
      fail_msg("%s (%s), seed %u: %s", problem->name, style->name, seed, fixture.text.data);
    executions += fixture.result.executions;
    found++;
  }
  close_fixture(&fixture);
  if (start == START_BY_SEARCH && found < seeds / 2 + 1)
    fail_msg("%s: the search found too few failures", problem->name);
  return found ? (double)executions / (double)found : 0;
}

static void check_budgets(const struct problem *problems, unsigned seeds) {
  for (const struct problem *problem = problems; problem->name; problem++) {
    double executions = check_minimum(problem, START_BY_SEARCH, seeds);
    if (executions > problem->budget) fail_msg("%s: %.0f executions", problem->name, executions);
  }
}

static void challenges_reach_their_minima_within_budget(void **) { check_budgets(challenges, 100); }

static void ten_challenges_take_half_the_executions_of_hypothesis(void **) {
  const double confirmations = 2;
  for (style = styles; style->name; style++) {
    double sum = 0;
    for (const struct problem *problem = challenges; problem->name; problem++) {
      double executions = check_minimum(problem, START_BY_SEARCH, 10);
      if (!is_one_of(problem->name, "bound5|coupling|binheap")) sum += executions + confirmations;
    }
    if (sum > 340) fail_msg("%s: %.0f executions", style->name, sum);
  }
  style = styles;
}

static void large_uniform_starts_reach_the_same_minima(void **) {
  for (style = styles; style->name; style++)
    for (const struct problem *problem = challenges; problem->name; problem++)
      check_minimum(problem, START_UNIFORM, 5);
  style = styles;
  for (const struct problem *problem = value_problems; problem->name; problem++)
    check_minimum(problem, START_UNIFORM, 5);
}

static void values_reach_their_minima(void **) { check_budgets(value_problems, 10); }

static void shapes_reach_their_minima(void **) { check_budgets(shape_problems, 10); }

static void steps_reach_their_minima(void **) { check_budgets(step_problems, 10); }

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(challenges_reach_their_minima_within_budget),
      cmocka_unit_test(ten_challenges_take_half_the_executions_of_hypothesis),
      cmocka_unit_test(large_uniform_starts_reach_the_same_minima),
      cmocka_unit_test(values_reach_their_minima),
      cmocka_unit_test(shapes_reach_their_minima),
      cmocka_unit_test(steps_reach_their_minima),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
