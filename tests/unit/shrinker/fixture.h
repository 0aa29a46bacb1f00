/* Finds and shrinks failures of the properties linked in, in this process. */
#ifndef TESTS_SHRINK_FIXTURE_H
#define TESTS_SHRINK_FIXTURE_H

#include "api/executor.h"
#include "base/buffer.h"
#include "shrinker/shrinker.h"

struct fixture {
  struct gnaw_executor executor;
  struct gnaw_trace best;
  struct gnaw_byte_buffer failure_location, text;
  struct gnaw_shrink_result result;
  typeof((struct gnaw_oracle){}.mutate) mutate;
  uint64_t failures;   /* among the shrinker's executions */
  uint64_t stop_after; /* executions, or 0 */
};

void open_fixture(struct fixture *fixture, const char *property);
void close_fixture(struct fixture *fixture);

/* Each sets the case to shrink, and returns false if it found no failure. START_BY_SEARCH uses the
 * test program's search; START_UNIFORM draws every value and length uniformly. */
enum start_kind { START_BY_SEARCH, START_UNIFORM };
bool find_failure(struct fixture *fixture, enum start_kind start, uint64_t seed, uint64_t cases);
bool set_failing_input(struct fixture *fixture, const struct gnaw_input *input);
bool set_failing_case(struct fixture *fixture, const char *values);

/* Returns the result on one line: its notes if it has any, or else its values, with ! after
 * GNAW_FREE_VALUE and ? after GNAW_SAMPLED_VALUE. `skipped_pass` may be nullptr. */
const char *shrink_failure(struct fixture *fixture, bool explain, const char *skipped_pass);

/* Whether the result, without its marks, is one of the minima. */
bool has_reached_minimum(struct fixture *fixture, const char *minima);

/* Whether `text` is one of the alternatives that | separates. */
bool is_one_of(const char *text, const char *alternatives);

#endif
