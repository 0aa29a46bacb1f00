/* Generates characters, tokens and strings. The decoder repairs those that violate their draw. */
#ifndef GNAW_MUTATOR_INTERESTING_STRINGS_H
#define GNAW_MUTATOR_INTERESTING_STRINGS_H

#include "mutator/mutation_context.h"
#include "trace/byte_writer.h"

/* These return the size of what they wrote to `out`. */
size_t gnaw_generate_character(struct gnaw_mutation_context *context,
                               const struct gnaw_trace *trace, const struct gnaw_draw *draw,
                               uint8_t out[4]);
size_t gnaw_generate_token(struct gnaw_mutation_context *context, const struct gnaw_draw *draw,
                           uint8_t out[GNAW_MAX_TOKEN_SIZE]);

/* Fills `writer` with about `length` characters, or with the draw's own sample. */
void gnaw_generate_string(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                          const struct gnaw_draw *draw, size_t length,
                          struct gnaw_byte_writer *writer);

#endif
