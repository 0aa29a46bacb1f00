/* The primitive draws. gnaw's own decoder gives their values, and each value becomes a variable
 * that its offset in the choice bytes identifies. */
#ifndef GNAW_PROVE_MACHINE_DRAWS_H
#define GNAW_PROVE_MACHINE_DRAWS_H

#include "decoder/decoder.h"
#include "prove/machine/builtin.h"
#include "tool/support/text.h"

extern const struct builtin draw_builtins[];

/* `input` must stay valid during the execution. */
void start_draws(const struct gnaw_input *input);

/* The trace of the last execution, which is valid until the next. */
const struct gnaw_trace *get_drawn_trace(void);

/* Describes the bounds of each draw site since the last call, and forgets them. */
string_list take_draw_bounds(void);

#endif
