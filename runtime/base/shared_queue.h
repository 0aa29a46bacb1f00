/* A bounded, append-only queue of byte strings in shared memory. Any process may push an item, and
 * the item remains after that process terminates. */
#ifndef GNAW_BASE_SHARED_QUEUE_H
#define GNAW_BASE_SHARED_QUEUE_H

#include "base/memory.h"

struct gnaw_shared_queue;

struct gnaw_shared_queue *gnaw_create_shared_queue(size_t capacity);
void gnaw_free_shared_queue(struct gnaw_shared_queue *queue);

/* Returns false when the queue is full. */
bool gnaw_push_shared_queue(struct gnaw_shared_queue *queue, struct gnaw_slice item);

/* No other process may use the queue during this call. */
void gnaw_clear_shared_queue(struct gnaw_shared_queue *queue);

/* Reads the item at `cursor`, which starts as 0, and advances `cursor`. Returns false at the end;
 * a later call with the same `cursor` returns the items pushed since. */
bool gnaw_read_shared_queue(const struct gnaw_shared_queue *queue, size_t *cursor,
                            struct gnaw_slice *item);

#endif
