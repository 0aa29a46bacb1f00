/* A pass that deletes injected faults. It also simplifies the workload before a fault, and
 * decreases the index of the fault by the unknown number of fault points that this removes. */
#ifndef GNAW_SHRINKER_PASSES_FAULT_INDEX_H
#define GNAW_SHRINKER_PASSES_FAULT_INDEX_H

#include "shrinker/state.h"

void gnaw_shift_fault_index(struct gnaw_shrinker *shrinker);

#endif
