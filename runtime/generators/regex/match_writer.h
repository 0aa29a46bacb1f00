/* Writes strings that an automaton accepts: from stored bytes, or at random. */
#ifndef GNAW_GENERATORS_REGEX_MATCH_WRITER_H
#define GNAW_GENERATORS_REGEX_MATCH_WRITER_H

#include "generators/regex/dfa.h"
#include "trace/trace.h"

/* These implement gnaw_string_normalizer, gnaw_next_character_function and gnaw_sample_function. */
size_t gnaw_normalize_match(struct gnaw_dfa *dfa, struct gnaw_slice input, uint8_t *out,
                            size_t capacity);
uint32_t gnaw_get_next_match_character(struct gnaw_dfa *dfa, struct gnaw_slice prefix,
                                       uint32_t after);
void gnaw_sample_match(struct gnaw_dfa *dfa, struct gnaw_random *random,
                       struct gnaw_sample *sample);

#endif
