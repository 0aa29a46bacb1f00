/* Finds the coverage counters of the executable and of its shared libraries. */
#ifndef GNAW_LIBFUZZER_COUNTER_MODULES_H
#define GNAW_LIBFUZZER_COUNTER_MODULES_H

#include "observers/edge_counters.h"

/* Registers each loaded module's counters with `observer`. A call is cheap unless a library has
 * been loaded since the last one. */
void gnaw_find_counter_modules(struct gnaw_edge_observer *observer);

#endif
