/* Writes sentences and their parts: random derivations, or the shortest ones. */
#ifndef GNAW_GENERATORS_GRAMMAR_SENTENCE_WRITER_H
#define GNAW_GENERATORS_GRAMMAR_SENTENCE_WRITER_H

#include "base/random.h"
#include "generators/grammar/sentence_parser.h"

/* `cfg` is set by the caller, and `lexer` if `cfg` has one. The rest is zeroed. */
struct gnaw_sentence_writer {
  const struct gnaw_cfg *cfg;
  struct gnaw_lexer *lexer;
  struct gnaw_byte_buffer text;
  /* The type and end of each token that was derived. The lexer may split `text` differently. */
  gnaw_lexeme_list tokens;
  bool has_failed; /* a token had no text in the current mode, or the text became too long */

  struct gnaw_random *random;
  const struct gnaw_derivation *context;
  uint64_t swarm_bits; /* selects the productions and repeats that this sentence favors */
  bool is_spaced;
  struct gnaw_mode_stack modes;
  uint32_t last_token_start, last_token_mode;
  struct gnaw_byte_buffer token_text;
  GNAW_VECTOR(struct gnaw_expansion) stack;
  GNAW_VECTOR(struct gnaw_written_word) words;
};

struct gnaw_writer_options {
  struct gnaw_random *random;            /* nullptr selects the shortest derivations */
  const struct gnaw_derivation *context; /* a sentence whose identifiers may be reused */
  bool is_spaced; /* all tokens are separated, and otherwise only those that would merge */
};

void gnaw_begin_sentence(struct gnaw_sentence_writer *writer, struct gnaw_writer_options options);
void gnaw_free_sentence_writer(struct gnaw_sentence_writer *writer);

/* Appends whole tokens that are already text. The lexer is in `mode` after them. */
void gnaw_write_sentence_part(struct gnaw_sentence_writer *writer, struct gnaw_slice part,
                              uint32_t mode);

/* Appends a derivation with about `budget` terminals more than the shortest has. */
void gnaw_write_symbol(struct gnaw_sentence_writer *writer, uint32_t symbol, uint32_t budget);

/* Likewise for the symbols at the positions [first, end). */
void gnaw_write_positions(struct gnaw_sentence_writer *writer, uint32_t first, uint32_t end,
                          uint32_t budget);

#endif
