/* Searches for a thread schedule with fewer preemptions, or for one that needs fewer other draws.
 */
#ifndef GNAW_SHRINKER_PASSES_SCHEDULE_H
#define GNAW_SHRINKER_PASSES_SCHEDULE_H

#include "shrinker/state.h"

void gnaw_minimize_schedule(struct gnaw_shrinker *shrinker);

#endif
