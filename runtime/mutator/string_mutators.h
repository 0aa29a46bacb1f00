/* Mutates the content of one string draw. */
#ifndef GNAW_MUTATOR_STRING_MUTATORS_H
#define GNAW_MUTATOR_STRING_MUTATORS_H

#include "mutator/mutation_context.h"
#include "trace/byte_writer.h"

/* `writer` holds the content. A mutation may split a UTF-8 sequence, which the decoder repairs. */
void gnaw_mutate_string(struct gnaw_mutation_context *context, const struct gnaw_trace *trace,
                        const struct gnaw_draw *draw, struct gnaw_byte_writer *writer);

#endif
