#include "base/shared_queue.h"

#include <stdatomic.h>
#include <string.h>

struct gnaw_shared_queue {
  size_t capacity;
  _Atomic size_t claimed, published;
  uint8_t items[];
};

constexpr size_t ITEM_HEADER_SIZE = 4;
constexpr int MAX_PUBLISH_SPINS = 1 << 26;

struct gnaw_shared_queue *gnaw_create_shared_queue(size_t capacity) {
  struct gnaw_shared_queue *queue = gnaw_map_pages(sizeof *queue + capacity, GNAW_SHARED);
  queue->capacity = capacity;
  return queue;
}

void gnaw_free_shared_queue(struct gnaw_shared_queue *queue) {
  if (queue) gnaw_unmap_pages(queue, sizeof *queue + queue->capacity);
}

bool gnaw_push_shared_queue(struct gnaw_shared_queue *queue, struct gnaw_slice item) {
  size_t size = ITEM_HEADER_SIZE + item.size;
  /* One writer at a time. The wait is bounded, since the other writer may have been killed. */
  for (int spins = 0; spins < MAX_PUBLISH_SPINS; spins++) {
    size_t offset = atomic_load_explicit(&queue->published, memory_order_acquire);
    if (size > queue->capacity - offset) return false;
    if (!atomic_compare_exchange_weak(&queue->claimed, &(size_t){offset}, offset + size)) continue;
    gnaw_store32(queue->items + offset, (uint32_t)item.size);
    if (item.size > 0) memcpy(queue->items + offset + ITEM_HEADER_SIZE, item.data, item.size);
    atomic_store_explicit(&queue->published, offset + size, memory_order_release);
    return true;
  }
  queue->claimed = queue->published;
  return false;
}

void gnaw_clear_shared_queue(struct gnaw_shared_queue *queue) {
  queue->claimed = queue->published = 0;
}

bool gnaw_read_shared_queue(const struct gnaw_shared_queue *queue, size_t *cursor,
                            struct gnaw_slice *item) {
  if (*cursor >= queue->published) return false;
  const uint8_t *header = queue->items + *cursor;
  *item = (struct gnaw_slice){header + ITEM_HEADER_SIZE, gnaw_load32(header)};
  *cursor += ITEM_HEADER_SIZE + item->size;
  return true;
}
