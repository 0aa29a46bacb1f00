/* Counts work instead of time, so that a verdict is the same on every machine and under any load.
 * A unit is about one nanosecond of a typical processor. */
#ifndef GNAW_PROVE_SYMBOLIC_WORK_H
#define GNAW_PROVE_SYMBOLIC_WORK_H

#include <stdint.h>

constexpr int64_t WORK_PER_SECOND = 1'000'000'000;

/* Negative once the budget is exhausted. */
extern int64_t remaining_work;

#endif
