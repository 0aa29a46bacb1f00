/* A pass for text with a syntax: it replaces a subexpression with an operand or with a part of it.
 */
#ifndef GNAW_SHRINKER_PASSES_TOKENS_H
#define GNAW_SHRINKER_PASSES_TOKENS_H

#include "shrinker/state.h"

void gnaw_reduce_tokens(struct gnaw_shrinker *shrinker);

#endif
