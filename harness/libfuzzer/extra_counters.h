/* libFuzzer's extra counters: features that are not edges. */
#ifndef GNAW_LIBFUZZER_EXTRA_COUNTERS_H
#define GNAW_LIBFUZZER_EXTRA_COUNTERS_H

#include "observers/edge_counters.h"

/* Makes libFuzzer keep the current input, by giving it a feature that no input has had. `hash`
 * selects the feature if that one is unused, so that a reloaded input usually gets the same. */
void gnaw_set_unused_extra_counter(uint64_t hash);

/* Registers the extra counters that the program itself defines, if any. */
void gnaw_add_extra_counters(struct gnaw_edge_observer *observer);

#endif
