#ifndef GNAW_GENERATORS_REGEX_LOOKAROUND_H
#define GNAW_GENERATORS_REGEX_LOOKAROUND_H

#include "generators/regex/nfa.h"

/* Replaces the nodes of `nfa` with equivalent ones that have no lookarounds. Returns false past a
 * size limit, after which `nfa` can only be freed. */
[[nodiscard]] bool gnaw_eliminate_lookarounds(struct gnaw_nfa *nfa);

#endif
