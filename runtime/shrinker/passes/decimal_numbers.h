/* A pass for decimal numbers in strings: no edit of one digit leads from "300" to "256". */
#ifndef GNAW_SHRINKER_PASSES_DECIMAL_NUMBERS_H
#define GNAW_SHRINKER_PASSES_DECIMAL_NUMBERS_H

#include "shrinker/state.h"

void gnaw_minimize_decimal_numbers(struct gnaw_shrinker *shrinker);

#endif
