/* For work on the passes: shrinks each problem from many starts and lists the results.
 * Usage: shrink-survey SEEDS search|uniform [TABLE|PROBLEM [STYLE]] */
#include "fixture.h"
#include "problems.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

constexpr unsigned SEARCHED_CASES = 20000;
constexpr unsigned MAX_PRINTED_MISSES = 30;

static double survey_problem(const struct problem *problem, unsigned seeds, enum start_kind start) {
  struct fixture fixture;
  open_fixture(&fixture, problem->name);
  unsigned found = 0, reached = 0;
  double executions = 0, failures = 0, milliseconds = 0;
  for (unsigned seed = 1; seed <= seeds && seed <= 3 * found + 3; seed++) {
    if (!find_failure(&fixture, start, seed, SEARCHED_CASES)) continue;
    clock_t start_time = clock();
    shrink_failure(&fixture, true, nullptr);
    milliseconds += (double)(clock() - start_time) * 1000 / CLOCKS_PER_SEC;
    executions += (double)fixture.result.executions;
    failures += (double)fixture.failures;
    found++;
    if (has_reached_minimum(&fixture, problem->minimum))
      reached++;
    else if (found - reached <= MAX_PRINTED_MISSES)
      printf("    seed %u: %.300s\n", seed, fixture.text.data);
  }
  close_fixture(&fixture);
  if (found == 0) return 0;
  printf("%-24s %3u/%-3u %7.1f executions %6.1f failures %7.2f ms\n", problem->name, reached, found,
         executions / found, failures / found, milliseconds / found);
  return executions / found;
}

int main(int argc, char **argv) {
  if (argc < 3)
    return fputs("usage: shrink-survey SEEDS search|uniform [WHICH [STYLE]]\n", stderr), 2;
  while (argc > 4 && style[1].name && strcmp(style->name, argv[4]) != 0) style++;
  const char *names[] = {"challenges", "values", "shapes", "steps", "open"};
  const struct problem *tables[] = {challenges, value_problems, shape_problems, step_problems,
                                    open_problems};
  double sum = 0;
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(tables); i++)
    for (const struct problem *problem = tables[i]; problem->name; problem++)
      if (argc == 3 || strcmp(argv[3], names[i]) == 0 || strcmp(argv[3], problem->name) == 0)
        sum += survey_problem(problem, (unsigned)strtoul(argv[1], nullptr, 10),
                              strcmp(argv[2], "uniform") == 0 ? START_UNIFORM : START_BY_SEARCH);
  printf("%.1f executions in all\n", sum);
}
