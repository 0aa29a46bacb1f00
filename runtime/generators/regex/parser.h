/* Parses a regular expression into a syntax tree. */
#ifndef GNAW_GENERATORS_REGEX_PARSER_H
#define GNAW_GENERATORS_REGEX_PARSER_H

#include "generators/regex/character_set.h"

constexpr uint32_t GNAW_UNBOUNDED = INT32_MAX;

/* Anchors and word boundaries are expanded into lookarounds. */
enum gnaw_regex_node_kind : uint8_t {
  GNAW_REGEX_SET,
  GNAW_REGEX_SEQUENCE,
  GNAW_REGEX_ALTERNATION,
  GNAW_REGEX_REPEAT,
  GNAW_REGEX_LOOKAHEAD,
  GNAW_REGEX_LOOKBEHIND,
};

/* Nodes refer to each other by index, and 0 is none. */
struct gnaw_regex_node {
  enum gnaw_regex_node_kind kind;
  bool is_negated; /* of a lookaround */
  uint32_t last_child, previous_sibling;
  uint32_t min, max; /* of a repeat */
  uint32_t set;      /* an index into the tree's `sets` */
};

/* Indices into the tree's `ranges`. A set may be empty. */
struct gnaw_regex_set {
  uint32_t first_range, range_count;
};

struct gnaw_regex_tree {
  GNAW_VECTOR(struct gnaw_regex_node) nodes;
  GNAW_VECTOR(struct gnaw_regex_set) sets;
  gnaw_range_list ranges;
  uint32_t root;
  const char *error; /* nullptr if there is none */
  size_t error_offset;
};

/* The result must be freed even if it has an error. */
struct gnaw_regex_tree gnaw_parse_regex(const char *pattern);
void gnaw_free_regex_tree(struct gnaw_regex_tree *tree);

#endif
