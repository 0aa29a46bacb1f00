#include "generators/regex/parser.h"

#include "base/hash_map.h"
#include "generators/regex/set_parser.h"

#include <stdlib.h>

constexpr unsigned MAX_GROUP_DEPTH = 100;
constexpr uint32_t MAX_REPEAT_COUNT = 10000;
constexpr size_t MAX_PATTERN_SIZE = 1 << 20;
constexpr size_t MAX_RANGE_COUNT = 1 << 20;

/* Syntax that is defined by an equivalent pattern. The first that applies is used. */
static const struct regex_shorthand {
  const char *syntax, *definition;
  bool needs_multiline;
} regex_shorthands[] = {
    {"^", "(?<![^\\n])", true},
    {"$", "(?![^\\n])", true},
    {"^", "(?<!(?s:.))", false},
    {"$", "(?!(?s:.))", false},
    {"\\A", "^", false},
    {"\\z", "$", false},
    {"\\Z", "$", false},
    {"\\b", "(?<=\\w)(?!\\w)|(?<!\\w)(?=\\w)", false},
    {"\\B", "(?<=\\w)(?=\\w)|(?<!\\w)(?!\\w)", false},
    {"\\R", "\\r\\n|\\r(?!\\n)|[\\n\\v\\f\\x85\\u2028\\u2029]", false},
};

struct regex_parser {
  struct gnaw_regex_tree tree;
  struct gnaw_regex_scanner scanner;
  struct gnaw_regex_flags flags;
  unsigned depth;
  struct gnaw_hash_map set_indices; /* from the hash of a set to its index plus 1 */
  uint32_t shorthand_nodes[GNAW_ARRAY_LENGTH(regex_shorthands)];
};

static uint32_t add_regex_node(struct regex_parser *parser, struct gnaw_regex_node node) {
  GNAW_PUSH(&parser->tree.nodes, node);
  return (uint32_t)parser->tree.nodes.count - 1;
}

/* A node has one sibling link, so a subtree with several parents needs a wrapper for each. */
static uint32_t wrap_regex_node(struct regex_parser *parser, enum gnaw_regex_node_kind kind,
                                uint32_t child) {
  return add_regex_node(parser, (struct gnaw_regex_node){.kind = kind, .last_child = child});
}

static void add_regex_child(struct regex_parser *parser, struct gnaw_regex_node *parent,
                            uint32_t child) {
  if (!child) return;
  parser->tree.nodes.items[child].previous_sibling = parent->last_child;
  parent->last_child = child;
}

/* Equal sets are stored once. */
static uint32_t parse_set_node(struct regex_parser *parser) {
  struct gnaw_regex_tree *tree = &parser->tree;
  size_t start = tree->ranges.count;
  gnaw_parse_character_set(&parser->scanner, parser->flags, &tree->ranges);
  if (tree->ranges.count > MAX_RANGE_COUNT)
    return gnaw_reject_pattern(&parser->scanner, "the classes have more than 1048576 ranges");
  struct gnaw_regex_set set = {(uint32_t)start, (uint32_t)(tree->ranges.count - start)};
  size_t size = set.range_count * sizeof *tree->ranges.items;
  uint64_t hash = gnaw_hash_bytes(tree->ranges.items + start, size);
  uint64_t number = gnaw_get_map_value(&parser->set_indices, hash);
  const struct gnaw_regex_set *known = number ? &tree->sets.items[number - 1] : nullptr;
  if (known && known->range_count == set.range_count &&
      gnaw_are_bytes_equal(tree->ranges.items + known->first_range, tree->ranges.items + start,
                           size)) {
    tree->ranges.count = start;
  } else {
    GNAW_PUSH(&tree->sets, set);
    gnaw_set_map_value(&parser->set_indices, hash, number = tree->sets.count);
  }
  return add_regex_node(
      parser, (struct gnaw_regex_node){.kind = GNAW_REGEX_SET, .set = (uint32_t)number - 1});
}

static uint32_t parse_regex_alternation(struct regex_parser *parser);

static uint32_t expand_shorthand(struct regex_parser *parser, size_t index) {
  if (!parser->shorthand_nodes[index]) {
    struct regex_parser outer = *parser;
    const char *definition = regex_shorthands[index].definition;
    parser->scanner =
        (struct gnaw_regex_scanner){.cursor = definition, .end = definition + strlen(definition)};
    parser->flags = (struct gnaw_regex_flags){};
    parser->depth = 1;
    parser->shorthand_nodes[index] = parse_regex_alternation(parser);
    const char *error = parser->scanner.error;
    parser->scanner = outer.scanner;
    parser->flags = outer.flags;
    parser->depth = outer.depth;
    if (error) return gnaw_reject_pattern(&parser->scanner, error);
  }
  return wrap_regex_node(parser, GNAW_REGEX_SEQUENCE, parser->shorthand_nodes[index]);
}

/* Parses the letters of (?i) or (?s-m:...). The flags a, u and U change no whole match. */
static void parse_regex_flags(struct regex_parser *parser) {
  for (bool is_set = true; gnaw_is_next_one_of(&parser->scanner, "imsxauU-");) {
    switch (*parser->scanner.cursor++) {
    case '-': is_set = false; break;
    case 'i': parser->flags.ignores_case = is_set; break;
    case 'm': parser->flags.is_multiline = is_set; break;
    case 's': parser->flags.dot_matches_newline = is_set; break;
    case 'x': parser->flags.ignores_space = is_set; break;
    default: break;
    }
  }
}

static void skip_group_name(struct gnaw_regex_scanner *scanner, const char *terminator) {
  size_t size = strcspn(scanner->cursor, ">'()");
  scanner->cursor += size;
  if (size == 0 || !gnaw_accept_syntax(scanner, terminator))
    gnaw_reject_pattern(scanner, "a group name is empty or not closed");
}

/* Parses a group after its parenthesis. Returns 0 for one that only sets flags. */
static uint32_t parse_regex_group(struct regex_parser *parser) {
  struct gnaw_regex_scanner *scanner = &parser->scanner;
  struct gnaw_regex_flags outer_flags = parser->flags;
  struct gnaw_regex_node group = {.kind = GNAW_REGEX_SEQUENCE};
  if (gnaw_accept_syntax(scanner, "?=") || gnaw_accept_syntax(scanner, "?!")) {
    group.kind = GNAW_REGEX_LOOKAHEAD;
    group.is_negated = scanner->cursor[-1] == '!';
  } else if (gnaw_accept_syntax(scanner, "?<=") || gnaw_accept_syntax(scanner, "?<!")) {
    group.kind = GNAW_REGEX_LOOKBEHIND;
    group.is_negated = scanner->cursor[-1] == '!';
  } else if (gnaw_accept_syntax(scanner, "?<") || gnaw_accept_syntax(scanner, "?P<")) {
    skip_group_name(scanner, ">");
  } else if (gnaw_accept_syntax(scanner, "?'")) {
    skip_group_name(scanner, "'");
  } else if (!gnaw_accept_syntax(scanner, "?|") && gnaw_accept_syntax(scanner, "?")) {
    parse_regex_flags(parser);
    if (gnaw_accept_syntax(scanner, ")")) return 0;
    if (!gnaw_accept_syntax(scanner, ":"))
      return gnaw_reject_pattern(scanner, "backreferences, recursion, conditionals, atomic groups "
                                          "and flags other than i, m, s and x are not supported");
  }
  if (++parser->depth > MAX_GROUP_DEPTH)
    return gnaw_reject_pattern(scanner, "groups are nested more than 100 deep");
  group.last_child = parse_regex_alternation(parser);
  parser->depth--;
  parser->flags = outer_flags;
  if (!gnaw_accept_syntax(scanner, ")")) return gnaw_reject_pattern(scanner, "a ( is not closed");
  return add_regex_node(parser, group);
}

/* A brace that starts none of {2}, {2,}, {,5} and {2,5} is a literal. */
static bool is_quantifier(const char *text) {
  if (*text != '{') return *text && strchr("*+?", *text);
  const char *end = text + 1 + strspn(text + 1, "0123456789");
  if (*end == ',') end += 1 + strspn(end + 1, "0123456789");
  return *end == '}' && end > text + 1;
}

static uint32_t parse_regex_atom(struct regex_parser *parser) {
  struct gnaw_regex_scanner *scanner = &parser->scanner;
  if (parser->flags.is_quoted) return parse_set_node(parser);
  if (is_quantifier(scanner->cursor))
    return gnaw_reject_pattern(scanner, "there is nothing to repeat");
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(regex_shorthands); i++)
    if ((parser->flags.is_multiline || !regex_shorthands[i].needs_multiline) &&
        gnaw_accept_syntax(scanner, regex_shorthands[i].syntax))
      return expand_shorthand(parser, i);
  return gnaw_accept_syntax(scanner, "(") ? parse_regex_group(parser) : parse_set_node(parser);
}

/* Skips comments, \Q and \E, and the white space that the flag x ignores. */
static void skip_ignored_syntax(struct regex_parser *parser) {
  struct gnaw_regex_scanner *scanner = &parser->scanner;
  for (const char *start = nullptr; start != scanner->cursor;) {
    start = scanner->cursor;
    if (gnaw_accept_syntax(scanner, "\\E")) parser->flags.is_quoted = false;
    if (gnaw_is_next_one_of(scanner, "\\") && !parser->flags.is_quoted)
      parser->flags.is_quoted = gnaw_accept_syntax(scanner, "\\Q");
    if (parser->flags.is_quoted) continue;
    if (gnaw_accept_syntax(scanner, "(?#")) {
      scanner->cursor += strcspn(scanner->cursor, ")");
      if (!gnaw_accept_syntax(scanner, ")")) gnaw_reject_pattern(scanner, "a ( is not closed");
    }
    if (!parser->flags.ignores_space) continue;
    scanner->cursor += strspn(scanner->cursor, " \t\n\v\f\r");
    if (*scanner->cursor == '#') scanner->cursor += strcspn(scanner->cursor, "\n");
  }
}

static uint32_t parse_repeat_count(struct gnaw_regex_scanner *scanner, uint32_t default_count) {
  if (!gnaw_is_next_one_of(scanner, "0123456789")) return default_count;
  uint32_t count = 0;
  while (gnaw_is_next_one_of(scanner, "0123456789")) {
    count = count * 10 + (uint32_t)(*scanner->cursor++ - '0');
    if (count > MAX_REPEAT_COUNT) return gnaw_reject_pattern(scanner, "a count exceeds 10000");
  }
  return count;
}

/* For a set x, x{m,n}+ is x{n}|x{m,n}(?!x). */
static uint32_t make_repeat_possessive(struct regex_parser *parser, struct gnaw_regex_node repeat) {
  if (parser->tree.nodes.items[repeat.last_child].kind != GNAW_REGEX_SET)
    return gnaw_reject_pattern(&parser->scanner,
                               "a possessive quantifier must follow a character or a class");
  struct gnaw_regex_node sequence = {.kind = GNAW_REGEX_SEQUENCE};
  struct gnaw_regex_node alternation = {.kind = GNAW_REGEX_ALTERNATION};
  struct gnaw_regex_node lookahead = {
      .kind = GNAW_REGEX_LOOKAHEAD, .is_negated = true, .last_child = repeat.last_child};
  add_regex_child(parser, &sequence, add_regex_node(parser, repeat));
  add_regex_child(parser, &sequence, add_regex_node(parser, lookahead));
  add_regex_child(parser, &alternation, add_regex_node(parser, sequence));
  repeat.min = repeat.max;
  if (repeat.max != GNAW_UNBOUNDED)
    add_regex_child(parser, &alternation, add_regex_node(parser, repeat));
  return add_regex_node(parser, alternation);
}

static uint32_t parse_quantified_atom(struct regex_parser *parser) {
  struct gnaw_regex_scanner *scanner = &parser->scanner;
  uint32_t atom = parse_regex_atom(parser);
  skip_ignored_syntax(parser);
  if (!atom || parser->flags.is_quoted || !is_quantifier(scanner->cursor)) return atom;
  char quantifier = *scanner->cursor++;
  struct gnaw_regex_node repeat = {.kind = GNAW_REGEX_REPEAT,
                                   .last_child = atom,
                                   .min = quantifier == '+',
                                   .max = quantifier == '?' ? 1 : GNAW_UNBOUNDED};
  if (quantifier == '{') {
    repeat.min = parse_repeat_count(scanner, 0);
    repeat.max =
        gnaw_accept_syntax(scanner, ",") ? parse_repeat_count(scanner, GNAW_UNBOUNDED) : repeat.min;
    if (repeat.min > repeat.max)
      return gnaw_reject_pattern(scanner, "the minimum count exceeds the maximum");
    gnaw_accept_syntax(scanner, "}");
  }
  if (gnaw_accept_syntax(scanner, "+")) return make_repeat_possessive(parser, repeat);
  gnaw_accept_syntax(scanner, "?"); /* a lazy repeat matches the same whole strings */
  return add_regex_node(parser, repeat);
}

/* Skips a ^ or $ at an end of the pattern, where it is always true, so that it costs nothing. */
static bool skip_outer_anchor(struct regex_parser *parser, bool is_first) {
  const char *cursor = parser->scanner.cursor;
  bool is_outer = parser->depth == 0 && !parser->flags.is_quoted && !parser->flags.ignores_space &&
                  (*cursor == '^' ? is_first && !is_quantifier(cursor + 1)
                                  : *cursor == '$' && (cursor[1] == '|' || !cursor[1]));
  parser->scanner.cursor += is_outer;
  return is_outer;
}

static uint32_t parse_regex_sequence(struct regex_parser *parser) {
  struct gnaw_regex_node sequence = {.kind = GNAW_REGEX_SEQUENCE};
  for (;;) {
    skip_ignored_syntax(parser);
    if (!*parser->scanner.cursor ||
        (!parser->flags.is_quoted && gnaw_is_next_one_of(&parser->scanner, "|)")))
      return add_regex_node(parser, sequence);
    if (!skip_outer_anchor(parser, !sequence.last_child))
      add_regex_child(parser, &sequence, parse_quantified_atom(parser));
  }
}

static uint32_t parse_regex_alternation(struct regex_parser *parser) {
  struct gnaw_regex_node alternation = {.kind = GNAW_REGEX_ALTERNATION};
  do add_regex_child(parser, &alternation, parse_regex_sequence(parser));
  while (gnaw_accept_syntax(&parser->scanner, "|"));
  return add_regex_node(parser, alternation);
}

struct gnaw_regex_tree gnaw_parse_regex(const char *pattern) {
  size_t size = strlen(pattern);
  struct regex_parser parser = {.scanner = {.cursor = pattern, .end = pattern + size}};
  if (size > MAX_PATTERN_SIZE) gnaw_reject_pattern(&parser.scanner, "the pattern exceeds 1 MiB");
  wrap_regex_node(&parser, GNAW_REGEX_SEQUENCE, 0);
  parser.tree.root = parse_regex_alternation(&parser);
  if (*parser.scanner.cursor) gnaw_reject_pattern(&parser.scanner, "a ) closes nothing");
  gnaw_free_hash_map(&parser.set_indices);
  parser.tree.error = parser.scanner.error;
  if (parser.tree.error)
    parser.tree.error_offset = (size_t)(parser.scanner.error_position - pattern);
  return parser.tree;
}

void gnaw_free_regex_tree(struct gnaw_regex_tree *tree) {
  free(tree->nodes.items);
  free(tree->sets.items);
  free(tree->ranges.items);
}
