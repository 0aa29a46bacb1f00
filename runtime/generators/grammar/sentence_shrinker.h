/* Shrinks a sentence on its derivation. Candidates are ordered by their text alone, so the order of
 * the alternatives in the grammar does not matter. */
#ifndef GNAW_GENERATORS_GRAMMAR_SENTENCE_SHRINKER_H
#define GNAW_GENERATORS_GRAMMAR_SENTENCE_SHRINKER_H

#include "api/extension.h"
#include "generators/grammar/language.h"

/* Implements gnaw_string_operations.shrink. `try_candidate` may use `language`. */
void gnaw_shrink_sentence(struct gnaw_sentence_set *language, struct gnaw_slice text,
                          gnaw_string_candidate_function *try_candidate, void *context);

#endif
