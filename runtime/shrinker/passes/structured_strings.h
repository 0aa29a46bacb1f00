#ifndef GNAW_SHRINKER_PASSES_STRUCTURED_STRINGS_H
#define GNAW_SHRINKER_PASSES_STRUCTURED_STRINGS_H

#include "shrinker/state.h"

/* Shrinks each string that has gnaw_string_operations with its own `shrink` function. */
void gnaw_shrink_structured_strings(struct gnaw_shrinker *shrinker);

#endif
