/* Parses text into a derivation, by Earley's algorithm. It accepts any context-free grammar. */
#ifndef GNAW_GENERATORS_GRAMMAR_SENTENCE_PARSER_H
#define GNAW_GENERATORS_GRAMMAR_SENTENCE_PARSER_H

#include "generators/grammar/lexer.h"

constexpr size_t GNAW_MAX_PARSE_STEPS = 1 << 27;
/* Each EOF after the last token is a lexeme, since nested rules may both end in one. */
constexpr size_t GNAW_EOF_LEXEME_COUNT = 3;

/* A token, or a character if the grammar has no lexer. */
struct gnaw_lexeme {
  uint32_t value;
  uint32_t start, end; /* offsets */
  uint32_t mode;       /* of the lexer at `start` */
};

typedef GNAW_VECTOR(struct gnaw_lexeme) gnaw_lexeme_list;

struct gnaw_derivation_node {
  uint32_t symbol;
  uint32_t start, end; /* offsets */
  uint32_t mode;       /* of the lexer at `start` */
  uint32_t parent;
  uint32_t subtree_end; /* the index after its last descendant */
};

/* A text and its nodes, in preorder. Literal characters and the descendants of an empty node are
 * omitted. It is empty when zeroed. */
struct gnaw_derivation {
  struct gnaw_byte_buffer text;
  GNAW_VECTOR(struct gnaw_derivation_node) nodes;
};

void gnaw_free_derivation(struct gnaw_derivation *derivation);

static inline struct gnaw_slice gnaw_get_derived_text(const struct gnaw_derivation *derivation,
                                                      size_t start, size_t end) {
  return (struct gnaw_slice){gnaw_get_buffer_slice(&derivation->text).data + start, end - start};
}

struct gnaw_parse_result {
  enum gnaw_parse_status : uint8_t {
    GNAW_PARSE_ACCEPTED,
    GNAW_PARSE_REJECTED,
    GNAW_PARSE_TOO_LONG,
    GNAW_PARSE_TOO_AMBIGUOUS,
  } status;
  size_t error_offset; /* of the first character or token that no sentence can have there */
  size_t prefix_size;  /* of the longest run of lexemes after which a sentence may end */
  size_t step_count;
};

/* `cfg` and `start` are set by the caller, and `lexer` if `cfg` has one. The rest is zeroed. */
struct gnaw_sentence_parser {
  const struct gnaw_cfg *cfg;
  struct gnaw_lexer *lexer;
  uint32_t start;
  gnaw_lexeme_list lexemes;
  struct gnaw_mode_stack modes;
  GNAW_VECTOR(struct gnaw_earley_item) items;
  GNAW_VECTOR(struct gnaw_earley_prediction) predictions;
  GNAW_VECTOR(struct gnaw_pending_node) pending_nodes;
  gnaw_index_list scanned_items;
  uint32_t *predictions_by_symbol;
  uint32_t set, first_bit; /* the index of the next lexeme, and the bit of its value */
  uint32_t accepted_item, accepted_set;
  size_t step_count;
};

void gnaw_free_sentence_parser(struct gnaw_sentence_parser *parser);

/* Sets `lexemes`. The status is GNAW_PARSE_ACCEPTED if they cover the whole text. */
struct gnaw_parse_result gnaw_tokenize_sentence(struct gnaw_sentence_parser *parser,
                                                struct gnaw_slice text, size_t max_steps);

struct gnaw_parse_result gnaw_parse_sentence(struct gnaw_sentence_parser *parser,
                                             struct gnaw_slice text, size_t max_steps);

/* Stores one derivation of `text`, which the last call of gnaw_parse_sentence has accepted. */
void gnaw_build_derivation(struct gnaw_sentence_parser *parser, struct gnaw_slice text,
                           struct gnaw_derivation *derivation);

#endif
