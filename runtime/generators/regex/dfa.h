/* A deterministic automaton whose states are built on first use, so that its size is not limited.
 * Every state can reach a match.
 *
 * All automata share one bounded cache of states. A call that returns a state may empty the cache,
 * which invalidates every other state. */
#ifndef GNAW_GENERATORS_REGEX_DFA_H
#define GNAW_GENERATORS_REGEX_DFA_H

#include "generators/regex/nfa.h"

struct gnaw_dfa_state {
  uint64_t automaton_id;
  uint32_t distance; /* the fewest characters to a match */
  uint32_t member_count;
  const uint32_t *members; /* NFA nodes */
  /* The `move_count` intervals that may come next, of which the first `ascii_count` are ASCII. Then
   * `branch_count` more: the first of each run of moves that has one target. */
  const uint16_t *moves;
  uint16_t move_count, ascii_count, branch_count;
  uint16_t shortest_move; /* the simplest interval that lowers the distance */
  struct gnaw_dfa_transition {
    struct gnaw_dfa_state *target; /* nullptr until it is used */
    uint32_t distance;             /* of the target; GNAW_UNREACHABLE if there is none */
    uint32_t target_hash;
  } transitions[]; /* by character class */
};

struct gnaw_dfa {
  struct gnaw_nfa nfa;
  uint64_t id;
  struct gnaw_dfa_state *start;
  uint64_t start_generation; /* of the cache, when `start` was built */
  /* Scratch space for an epsilon closure: the nodes found, and the number of each one's last visit.
   */
  uint32_t *closure, *visits;
  uint32_t closure_size, visit;
};

/* Returns nullptr and sets `error` if the tree is too large or matches nothing. */
struct gnaw_dfa *gnaw_create_dfa(const struct gnaw_regex_tree *tree, const char **error);
void gnaw_free_dfa(struct gnaw_dfa *dfa);

/* The heap memory of `dfa`, in bytes. */
size_t gnaw_measure_dfa(const struct gnaw_dfa *dfa);

struct gnaw_dfa_state *gnaw_get_start_state(struct gnaw_dfa *dfa);

struct gnaw_dfa_state *gnaw_build_next_state(struct gnaw_dfa *dfa, struct gnaw_dfa_state *state,
                                             size_t class_index);

/* Returns the distance after a character of `interval`, or GNAW_UNREACHABLE if none may be next. */
static inline uint32_t gnaw_get_next_distance(const struct gnaw_dfa *dfa,
                                              const struct gnaw_dfa_state *state, size_t interval) {
  return state->transitions[dfa->nfa.interval_classes[interval]].distance;
}

/* `interval` is one of the state's moves. */
static inline struct gnaw_dfa_state *
gnaw_get_next_state(struct gnaw_dfa *dfa, struct gnaw_dfa_state *state, size_t interval) {
  size_t class_index = dfa->nfa.interval_classes[interval];
  struct gnaw_dfa_state *target = state->transitions[class_index].target;
  return target ? target : gnaw_build_next_state(dfa, state, class_index);
}

#endif
