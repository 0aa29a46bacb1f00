/* Guides the search by how threads communicate, which edge coverage does not show. */
#ifndef GNAW_THREADS_INTERLEAVING_COVERAGE_H
#define GNAW_THREADS_INTERLEAVING_COVERAGE_H

#include "threads/happens_before.h"

/* Reports a state to the search if another thread was the last to change `object`. */
void gnaw_cover_operation(struct gnaw_thread *self, struct gnaw_sync_object *object, bool is_write);

#endif
