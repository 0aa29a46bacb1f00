/* Thread-specific keys and C++ thread_local objects, whose destructors run as a thread finishes. */
#ifndef GNAW_THREADS_DESTRUCTORS_H
#define GNAW_THREADS_DESTRUCTORS_H

#include "threads/thread.h"

void gnaw_run_thread_destructors(struct gnaw_thread *self);

/* Clears the thread's keys for the next thread on its fiber, and calls no destructor. */
void gnaw_discard_thread_destructors(struct gnaw_thread *self);

#endif
