/* Executes a property on one input, and records its path. */
#ifndef GNAW_PROVE_MACHINE_INTERPRETER_H
#define GNAW_PROVE_MACHINE_INTERPRETER_H

#include "decoder/decoder.h"
#include "prove/machine/path.h"

/* Runs the constructors, the property's `.setup` and one case, as a new process would. The result
 * is in `path`, and the choice bytes are in get_drawn_trace(). */
void execute_property(const struct program_property *property, const struct gnaw_input *input,
                      enum execution_mode mode);

/* Whether the path was abandoned because `remaining_work` is exhausted. */
bool is_path_out_of_work(void);

#endif
