/* Resolves the tokens in ANTLR's parser rules, which may precede the lexer rules that define them.
 */
#ifndef GNAW_GENERATORS_GRAMMAR_ANTLR_TOKENS_H
#define GNAW_GENERATORS_GRAMMAR_ANTLR_TOKENS_H

#include "generators/grammar/cfg.h"

struct gnaw_token_table {
  struct gnaw_hash_map literals; /* to the symbol that stands for the literal in parser rules */
  struct gnaw_hash_map aliases;  /* from that symbol to the lexer rule that is only the literal */
  struct gnaw_hash_map types;    /* from a rule to its token type */
  /* Implicit lexer rules, one for each literal. */
  gnaw_index_list literal_rules;
  /* For each `~` and `.`: a group, and a symbol whose alternatives are the excluded tokens. */
  gnaw_index_list complements;
};

uint32_t gnaw_intern_token_type(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                                uint32_t rule);

/* Returns the implicit lexer rule for the literal. */
uint32_t gnaw_intern_literal_rule(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                                  const gnaw_index_list *characters, bool ignores_case);

/* Replaces each reference to a lexer rule from the `parser_productions` by its token, adds the
 * patterns of implicit tokens, defines the complements, and frees `table`. */
void gnaw_resolve_tokens(struct gnaw_cfg *cfg, struct gnaw_token_table *table,
                         const gnaw_index_list *parser_productions);

#endif
