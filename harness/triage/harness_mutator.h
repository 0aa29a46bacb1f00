/* Calls a raw target's own LLVMFuzzerCustomMutator in a worker, for the shrinker. */
#ifndef GNAW_TRIAGE_HARNESS_MUTATOR_H
#define GNAW_TRIAGE_HARNESS_MUTATOR_H

#include "shrinker/oracle.h"
#include "worker/worker.h"

/* Implements gnaw_oracle.mutate. */
bool gnaw_mutate_in_worker(struct gnaw_worker *worker, struct gnaw_mutator_call *call,
                           struct gnaw_byte_buffer *data);

#endif
