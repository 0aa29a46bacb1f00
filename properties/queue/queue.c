#include "queue.h"

#include <stdlib.h>

struct queue {
  int64_t capacity, head, count;
  int64_t items[];
};

struct queue *queue_new(int64_t capacity) {
  struct queue *queue = calloc(1, sizeof *queue + (size_t)capacity * sizeof *queue->items);
  if (!queue) abort();
  queue->capacity = capacity;
  return queue;
}

void queue_free(struct queue *queue) { free(queue); }

bool queue_push(struct queue *queue, int64_t value) {
#ifdef QUEUE_BUG
  if (queue->count > queue->capacity) return false; /* one too many: overwrites the oldest */
#else
  if (queue->count == queue->capacity) return false;
#endif
  queue->items[(queue->head + queue->count++) % queue->capacity] = value;
  return true;
}

int64_t queue_pop(struct queue *queue) {
  int64_t value = queue->items[queue->head];
  queue->head = (queue->head + 1) % queue->capacity;
  queue->count--;
  return value;
}
