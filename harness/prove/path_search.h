/* Executes every path of a property. After each execution, it negates each condition that no
 * earlier execution has, and executes an input that the solver finds for the negation. */
#ifndef GNAW_PROVE_PATH_SEARCH_H
#define GNAW_PROVE_PATH_SEARCH_H

#include "prove/bitcode/program.h"
#include "prove/config.h"
#include "report/result.h"

/* Sets the status, the message and `proof` of `result`. A skipped property has no `proof`. */
void prove_property(const struct prove_config *config, const struct program_property *property,
                    struct gnaw_property_result *result);

#endif
