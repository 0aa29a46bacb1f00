/* Favored inputs are the few that hold a record: the smallest with a new feature, the nearest to or
 * farthest from equality at a comparison, the one with the most edges, the best under a score, or
 * the first in a state. Typed mutation spends most of its executions on them. */
#ifndef GNAW_SEARCH_FAVORED_H
#define GNAW_SEARCH_FAVORED_H

#include "search/corpus.h"
#include "search/feedback.h"

constexpr uint32_t GNAW_MAX_FAVORED = 64;

struct gnaw_favored_input {
  struct gnaw_trace trace; /* has no draws array in an unused slot */
  uint64_t key;            /* identifies the record */
  /* Times selected, plus an estimate of the other executions that had its feature. */
  uint32_t fuzz_count;
  uint32_t next_solve;         /* the `fuzz_count` at which the solver gets it again */
  struct gnaw_feature feature; /* its `min_hit_count` is 0 for another kind of record */
  uint8_t remaining_trims, remaining_appends;
  uint8_t penalty; /* the inverse of its share of the selections */
  bool is_valid;
};

/* Empty when zeroed. */
struct gnaw_favored_set {
  uint32_t count;
  uint32_t best_index;       /* the lowest score among recent candidates */
  uint32_t max_feature_size; /* no feature's input has more choice bytes */
  uint32_t max_edge_count, state_count;
  uint64_t scores; /* a bit for each score that has an input */
  struct gnaw_favored_input inputs[GNAW_MAX_FAVORED];
};

/* What the set needs to know of one execution. */
struct gnaw_favored_update {
  const struct gnaw_trace *trace;
  const struct gnaw_feedback_result *feedback;
  const struct gnaw_observers *observers;
  uint64_t execution_number;
  bool is_valid;
  bool is_walk_step;        /* a mutant of the current random walk */
  bool are_discards_common; /* so random walks are active */
  bool is_solver_find;
};

void gnaw_free_favored_set(struct gnaw_favored_set *set);

/* Gives the execution the records that it has set. Returns whether it has more edges than any, or
 * brought a count closer to the value that the program compares it with. */
bool gnaw_update_favored_set(struct gnaw_favored_set *set, struct gnaw_random *random,
                             const struct gnaw_favored_update *update);

/* Demotes the nearest input of a comparison that another input has since made equal. */
void gnaw_refresh_favored_penalty(struct gnaw_favored_input *input, const struct gnaw_cmp_log *log);

/* These return nullptr if there is no such input. The first prefers one that is valid, small and
 * seldom selected. */
struct gnaw_favored_input *gnaw_select_favored(struct gnaw_favored_set *set,
                                               struct gnaw_random *random);
struct gnaw_favored_input *gnaw_select_scored_input(struct gnaw_favored_set *set,
                                                    struct gnaw_random *random);
struct gnaw_favored_input *gnaw_get_walk_input(struct gnaw_favored_set *set,
                                               uint64_t execution_number);

#endif
