/* Finds the simplest case that fails as the same bug. The result depends only on the start and on
 * the results of the oracle. */
#ifndef GNAW_SHRINKER_SHRINKER_H
#define GNAW_SHRINKER_SHRINKER_H

#include "shrinker/oracle.h"

struct gnaw_shrink_result {
  uint64_t executions, steps;
  bool is_cut_short;
};

/* Replaces `best`, a copy of a failing trace, with simpler ones. With `explain`, and unless
 * shrinking is cut short, it then sets GNAW_FREE_VALUE and GNAW_SAMPLED_VALUE on the draws of
 * `best`. */
struct gnaw_shrink_result gnaw_shrink(struct gnaw_trace *best, const struct gnaw_oracle *oracle,
                                      bool explain);

enum gnaw_pass_stage {
  GNAW_PASS_INITIAL,     /* once: a few candidates that make a large case small */
  GNAW_PASS_MAIN,        /* in rounds, until none succeeds */
  GNAW_PASS_FALLBACK,    /* then in order; the first success returns to the main passes */
  GNAW_PASS_RANDOM_WALK, /* last; may visit cases that are not simpler */
};

struct gnaw_shrinker;

struct gnaw_pass {
  const char *name;
  void (*run)(struct gnaw_shrinker *shrinker);
  enum gnaw_pass_stage stage;
};

/* Ends with an entry whose name is nullptr. */
extern const struct gnaw_pass gnaw_passes[];

/* gnaw_shrink without the passes whose indexes are bits of `skipped_passes`, for tests. */
struct gnaw_shrink_result gnaw_shrink_without(struct gnaw_trace *best,
                                              const struct gnaw_oracle *oracle, bool explain,
                                              uint64_t skipped_passes);

#endif
