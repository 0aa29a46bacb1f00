/* A nondeterministic finite automaton, from Thompson's construction. */
#ifndef GNAW_GENERATORS_REGEX_NFA_H
#define GNAW_GENERATORS_REGEX_NFA_H

#include "generators/regex/parser.h"

/* An interval is a range of characters that no set of the pattern splits. Intervals are in the
 * order of simplicity: one for each ASCII character but NUL, and then the other ranges. Intervals
 * that are in the same sets form a character class. */
constexpr size_t GNAW_ASCII_INTERVAL_COUNT = 127;

constexpr uint32_t GNAW_UNREACHABLE = UINT32_MAX;

enum gnaw_nfa_node_kind : uint8_t {
  GNAW_NFA_MATCH,
  GNAW_NFA_FAIL,
  GNAW_NFA_SET,        /* reads a character of the set `operand`, and continues at `next` */
  GNAW_NFA_SPLIT,      /* continues at both `next` and `operand` */
  GNAW_NFA_LOOKAHEAD,  /* continues at `next` if the body at `operand` matches a prefix */
  GNAW_NFA_LOOKBEHIND, /* likewise for a suffix; `operand` is an index into `lookbehind_bodies` */
};

/* The first two nodes of every automaton. The body of a lookaround ends in a match node of its own.
 */
constexpr uint32_t GNAW_MATCH_NODE = 0;
constexpr uint32_t GNAW_FAIL_NODE = 1;

struct gnaw_nfa_node {
  enum gnaw_nfa_node_kind kind;
  bool is_negated;       /* of a lookaround */
  bool is_in_lookbehind; /* whether the innermost lookaround around the node is a lookbehind */
  uint32_t next, operand;
  uint32_t distance; /* the fewest characters to a match, or GNAW_UNREACHABLE */
};

typedef GNAW_VECTOR(struct gnaw_nfa_node) gnaw_nfa_node_list;

struct gnaw_nfa {
  gnaw_nfa_node_list nodes;
  uint32_t start;
  uint32_t max_length; /* an upper bound in characters, at most GNAW_UNBOUNDED */
  bool has_lookaround;
  GNAW_VECTOR(uint32_t) lookbehind_bodies; /* each after those that it contains */
  gnaw_range_list intervals;
  uint8_t ascii_intervals[128]; /* by character */
  uint16_t *interval_classes;
  size_t class_count;
  uint32_t set_count;
  GNAW_VECTOR(uint8_t) set_bitmaps; /* for each set, a bit for each class */
};

/* Fills a zeroed `nfa`, which must be freed whatever the result. Returns false past a size limit.
 */
[[nodiscard]] bool gnaw_build_nfa(struct gnaw_nfa *nfa, const struct gnaw_regex_tree *tree);

/* Sets each node's `distance`. The automaton has no lookarounds. */
void gnaw_compute_nfa_distances(struct gnaw_nfa *nfa);

void gnaw_free_nfa(struct gnaw_nfa *nfa);

/* Returns the index of a new, empty set. */
uint32_t gnaw_add_nfa_set(struct gnaw_nfa *nfa);

static inline size_t gnaw_get_bitmap_size(const struct gnaw_nfa *nfa) {
  return nfa->class_count / 8 + 1;
}

static inline void gnaw_add_class_to_set(struct gnaw_nfa *nfa, uint32_t set, size_t class_index) {
  nfa->set_bitmaps.items[set * gnaw_get_bitmap_size(nfa) + class_index / 8] |=
      (uint8_t)(1U << class_index % 8);
}

static inline bool gnaw_is_class_in_set(const struct gnaw_nfa *nfa, uint32_t set,
                                        size_t class_index) {
  return nfa->set_bitmaps.items[set * gnaw_get_bitmap_size(nfa) + class_index / 8] >>
             class_index % 8 &
         1;
}

/* `character` is not NUL. */
static inline size_t gnaw_find_interval(const struct gnaw_nfa *nfa, uint32_t character) {
  if (character < 0x80) return nfa->ascii_intervals[character];
  return GNAW_ASCII_INTERVAL_COUNT +
         gnaw_find_range(nfa->intervals.items + GNAW_ASCII_INTERVAL_COUNT,
                         nfa->intervals.count - GNAW_ASCII_INTERVAL_COUNT, character);
}

#endif
