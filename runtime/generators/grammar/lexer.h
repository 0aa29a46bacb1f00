/* ANTLR's lexer: the longest match wins, and then the earliest rule. It builds a DFA on demand. */
#ifndef GNAW_GENERATORS_GRAMMAR_LEXER_H
#define GNAW_GENERATORS_GRAMMAR_LEXER_H

#include "generators/grammar/cfg.h"

struct gnaw_lexer;

/* Sets the error of `cfg` if a lexer rule is left-recursive. */
struct gnaw_lexer *gnaw_create_lexer(struct gnaw_cfg *cfg);
void gnaw_free_lexer(struct gnaw_lexer *lexer);

struct gnaw_token_match {
  const struct gnaw_token_pattern *pattern; /* nullptr if no token starts the text */
  size_t size;
  size_t scanned_size; /* past every step limit if the rules are too ambiguous for the text */
};

struct gnaw_token_match gnaw_match_token(struct gnaw_lexer *lexer, uint32_t mode,
                                         struct gnaw_slice text);

/* Sets the `shortest_text` of each pattern, or else the error of the grammar. */
void gnaw_find_shortest_tokens(struct gnaw_lexer *lexer);

struct gnaw_mode_stack {
  uint32_t current;
  gnaw_index_list saved;
};

void gnaw_apply_mode_commands(struct gnaw_mode_stack *modes,
                              const struct gnaw_token_pattern *pattern);

#endif
