/* Sends one request at a time to a worker, and waits for its response or its end. */
#ifndef GNAW_WORKER_REQUESTS_H
#define GNAW_WORKER_REQUESTS_H

#include "worker/worker.h"

/* Optional: starts the process early, so that it sets itself up while the supervisor is busy. */
void gnaw_prestart_worker(struct gnaw_worker *worker);

/* Calls request->function in the worker's process, and blocks until it returns or the process ends.
 */
enum gnaw_exit_kind gnaw_call_in_worker(struct gnaw_worker *worker,
                                        const struct gnaw_worker_request *request);

/* Runs one input. Its trace, failure and match result are valid until the worker's next request. */
enum gnaw_exit_kind gnaw_execute_in_worker(struct gnaw_worker *worker,
                                           const struct gnaw_encoded_input *input,
                                           enum gnaw_leak_policy leak_policy, unsigned flags);

/* Returns shared memory of at least `size` bytes for a request, which may restart the process. */
uint8_t *gnaw_reserve_worker_buffer(struct gnaw_worker *worker, size_t size);

/* Makes the leak checks that were postponed, and ends the process. */
enum gnaw_exit_kind gnaw_stop_worker(struct gnaw_worker *worker);

#endif
