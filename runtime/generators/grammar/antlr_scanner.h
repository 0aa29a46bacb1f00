/* The tokens of ANTLR 4 notation. Each function first skips white space and comments. */
#ifndef GNAW_GENERATORS_GRAMMAR_ANTLR_SCANNER_H
#define GNAW_GENERATORS_GRAMMAR_ANTLR_SCANNER_H

#include "generators/grammar/reader.h"

/* Returns the next character. */
char gnaw_peek_antlr(struct gnaw_grammar_reader *reader);
bool gnaw_accept_antlr(struct gnaw_grammar_reader *reader, const char *punctuation);
void gnaw_expect_antlr(struct gnaw_grammar_reader *reader, char punctuation);

/* Returns an empty slice if no name is next. */
struct gnaw_slice gnaw_read_antlr_name(struct gnaw_grammar_reader *reader);
struct gnaw_slice gnaw_expect_antlr_name(struct gnaw_grammar_reader *reader);
bool gnaw_is_antlr_word(struct gnaw_slice name, const char *word);
bool gnaw_accept_antlr_word(struct gnaw_grammar_reader *reader, const char *word);

/* If `brackets[0]` is next, skips the code up to the matching `brackets[1]`, and returns true. */
bool gnaw_skip_antlr_code(struct gnaw_grammar_reader *reader, const char brackets[static 2]);

/* Reads a quoted literal, and replaces the content of `characters` by its code points. */
void gnaw_read_antlr_literal(struct gnaw_grammar_reader *reader, gnaw_index_list *characters);

/* Reads a set after its opening bracket, and appends its ranges to those of the grammar. */
void gnaw_read_antlr_set(struct gnaw_grammar_reader *reader);

#endif
