/* Mutates a sentence by the rules of its derivation. */
#ifndef GNAW_GENERATORS_GRAMMAR_SENTENCE_MUTATOR_H
#define GNAW_GENERATORS_GRAMMAR_SENTENCE_MUTATOR_H

#include "api/extension.h"
#include "generators/grammar/language.h"

/* Sets `last_sentence` to a mutant of at most `max_size` bytes, or returns false. */
bool gnaw_mutate_sentence(struct gnaw_sentence_set *language, struct gnaw_random *random,
                          const struct gnaw_string_mutation *request, size_t max_size);

#endif
