/* Reads and writes the variables in the choice bytes of an input. */
#ifndef GNAW_PROVE_SOLVER_CHOICE_BYTES_H
#define GNAW_PROVE_SOLVER_CHOICE_BYTES_H

#include "base/buffer.h"
#include "prove/solver/query.h"

/* `choices` are those of an execution that has drawn `variable`. */
uint64_t read_variable(struct gnaw_slice choices, term_id variable);
void write_variable(struct gnaw_byte_buffer *choices, struct variable_value value);

#endif
