/* Splits text of an unknown language into tokens, and matches its brackets. */
#ifndef GNAW_SHRINKER_TOKENIZER_H
#define GNAW_SHRINKER_TOKENIZER_H

#include "base/hash_map.h"
#include "trace/structure.h"

/* A punctuation character, or a run of lowercase letters, uppercase letters, digits, non-ASCII
 * bytes or control characters. Whitespace is in no token. */
struct gnaw_text_token {
  uint32_t offset, end;
  uint32_t match; /* the index of the matching bracket, or else its own index */
};

typedef GNAW_VECTOR(struct gnaw_text_token) gnaw_text_tokens;

/* The content of `draw` if it is a string of at most 64 KiB, of which at least half is printable
 * ASCII. Otherwise empty. */
struct gnaw_slice gnaw_get_source_text(const struct gnaw_trace *trace,
                                       const struct gnaw_draw *draw);

/* Adds the hash of each run of letters in `trace` to `words`. */
void gnaw_learn_words(struct gnaw_hash_map *words, const struct gnaw_trace *trace);

/* Runs of letters are split at `words`, or at every letter if `words` is nullptr. */
void gnaw_tokenize_text(gnaw_text_tokens *tokens, struct gnaw_slice text,
                        const struct gnaw_hash_map *words);

#endif
