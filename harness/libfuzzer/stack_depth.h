/* Makes a new maximum of the stack depth a feature, as libFuzzer does, so that the search
 * approaches a stack overflow. */
#ifndef GNAW_LIBFUZZER_STACK_DEPTH_H
#define GNAW_LIBFUZZER_STACK_DEPTH_H

#include "observers/edge_counters.h"

/* Call it after each execution under libFuzzer, from about the frame that started it. */
void gnaw_count_stack_depth(struct gnaw_edge_observer *observer);

/* The number of its counters that have been set. They are not edges of the program. */
uint32_t gnaw_count_stack_depth_features(void);

#endif
