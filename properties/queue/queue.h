/* A bounded first-in, first-out queue of integers. */
#ifndef QUEUE_H
#define QUEUE_H

#include <stdbool.h>
#include <stdint.h>

struct queue *queue_new(int64_t capacity);
void queue_free(struct queue *queue);

/* Returns false if the queue is full. */
bool queue_push(struct queue *queue, int64_t value);

/* The queue may not be empty. */
int64_t queue_pop(struct queue *queue);

#endif
