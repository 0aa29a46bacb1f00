/* The syntax that matches one character: literals, escapes and bracket expressions. */
#ifndef GNAW_GENERATORS_REGEX_SET_PARSER_H
#define GNAW_GENERATORS_REGEX_SET_PARSER_H

#include "generators/regex/character_set.h"
#include "generators/regex/scanner.h"

struct gnaw_regex_flags {
  bool ignores_case, is_multiline, dot_matches_newline, ignores_space;
  bool is_quoted; /* between \Q and \E */
};

/* Parses one set, and appends it to `ranges`: sorted, disjoint and without NUL or surrogates. */
void gnaw_parse_character_set(struct gnaw_regex_scanner *scanner, struct gnaw_regex_flags flags,
                              gnaw_range_list *ranges);

#endif
