/* Follows the inputs of a corpus, solves for the edges that none of them takes, and adds the inputs
 * that take new ones. */
#ifndef GNAW_PROVE_CONCOLIC_SEARCH_H
#define GNAW_PROVE_CONCOLIC_SEARCH_H

#include "prove/bitcode/program.h"
#include "prove/config.h"
#include "report/result.h"

/* Sets the status and the message of `result`. */
void extend_corpus(const struct prove_config *config, const struct program_property *property,
                   struct gnaw_property_result *result);

#endif
