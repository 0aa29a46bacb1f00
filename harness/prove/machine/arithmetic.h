/* Integer and pointer operations as C defines them. A result that depends on an indeterminate value
 * or on where the objects are in memory has no model. */
#ifndef GNAW_PROVE_MACHINE_ARITHMETIC_H
#define GNAW_PROVE_MACHINE_ARITHMETIC_H

#include "prove/machine/path.h"

/* `flags` are instruction_flags. */
struct value compute_binary(enum operation operation, unsigned flags, struct value a,
                            struct value b);
struct value compute_resize(enum operation extension, struct value value, unsigned width);
struct value compute_select(struct value condition, struct value if_true, struct value if_false);

/* Rejects a value that is indeterminate or an address. */
void require_number(struct value value);

/* Makes the int `value` usable only in a comparison with 0, as the result of strcmp is. */
struct value hide_magnitude(struct value value);

#endif
