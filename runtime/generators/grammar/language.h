/* A compiled grammar with its start rule: a set of sentences. */
#ifndef GNAW_GENERATORS_GRAMMAR_LANGUAGE_H
#define GNAW_GENERATORS_GRAMMAR_LANGUAGE_H

#include "generators/grammar/sentence_writer.h"
#include "generators/grammar/source.h"

/* The search does not grow a sentence past this size, nor keep one that needs more steps. */
constexpr size_t GNAW_MAX_SEARCHED_SENTENCE_SIZE = 8192;
constexpr size_t GNAW_MAX_SEARCHED_PARSE_STEPS = 1 << 21;

struct gnaw_sentence_set {
  struct gnaw_cfg cfg;
  struct gnaw_sentence_parser parser;
  struct gnaw_sentence_writer writer;
  struct gnaw_byte_buffer shortest_sentence;
  struct gnaw_byte_buffer last_sentence; /* a known member, which need not be parsed again */
  /* Recent derivations, by the hash of their text. */
  struct gnaw_derivation *derivations;
  size_t cached_node_count;
};

/* Reads `text`, of GNAW_SOURCE_ABNF or GNAW_SOURCE_ANTLR, into the zeroed `cfg`. */
bool gnaw_read_grammar(struct gnaw_cfg *cfg, enum gnaw_source_kind kind, const char *text);

/* `source` is a GNAW_SOURCE_START_RULE. If `cfg.error` is set, the result may only be freed. */
struct gnaw_sentence_set *gnaw_create_language(const struct gnaw_grammar *source);
void gnaw_free_language(struct gnaw_sentence_set *language);

/* Whether `text` is a sentence. If so, it becomes `last_sentence`. */
bool gnaw_check_sentence(struct gnaw_sentence_set *language, struct gnaw_slice text,
                         size_t max_steps);

/* Returns `text` if it is a sentence, or else its longest run of lexemes that is one, or else the
 * shortest sentence. */
struct gnaw_slice gnaw_normalize_sentence(struct gnaw_sentence_set *language,
                                          struct gnaw_slice text);

/* Sets `last_sentence` to a random one of at most `max_size` bytes, or returns false. */
bool gnaw_sample_sentence(struct gnaw_sentence_set *language, struct gnaw_random *random,
                          size_t max_size);

/* Returns nullptr unless `text` is a sentence. The result is valid until a call that does not pass
 * it as `in_use`. */
const struct gnaw_derivation *gnaw_get_derivation(struct gnaw_sentence_set *language,
                                                  struct gnaw_slice text,
                                                  const struct gnaw_derivation *in_use);

#endif
