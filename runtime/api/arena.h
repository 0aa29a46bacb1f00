/* Memory that lasts for one case. Under ASan a block has no slack, and a use after its case is
 * reported. */
#ifndef GNAW_API_ARENA_H
#define GNAW_API_ARENA_H

#include "base/hash_map.h"
#include "base/memory.h"

#include <pthread.h>

struct gnaw_arena {
  uint8_t *ring;
  size_t start, used, freed_start, freed_end;
  uintptr_t shadow; /* the address of the ring's ASan shadow, or 0 */
  /* Under ASan, allocates every block with malloc: slower, but reports show where it was drawn. */
  bool record_allocation_stacks;
  pthread_mutex_t heap_lock;
  GNAW_VECTOR(void *) heap_blocks;
  struct gnaw_hash_map heap_block_set; /* the same blocks, under ASan only */
};

void gnaw_init_arena(struct gnaw_arena *arena);
void gnaw_free_arena(struct gnaw_arena *arena);

/* The block is aligned for any type, and its content is not initialized. */
void *gnaw_allocate_from_arena(struct gnaw_arena *arena, size_t size);

/* The same with malloc, which any thread may call. */
void *gnaw_allocate_heap_block(struct gnaw_arena *arena, size_t size);

/* Whether `block` came from gnaw_allocate_heap_block. Always false without ASan. */
bool gnaw_is_arena_heap_block(struct gnaw_arena *arena, const void *block);

/* Releases every block. */
void gnaw_reset_arena(struct gnaw_arena *arena);

#endif
