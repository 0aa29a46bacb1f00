#include "api/arena.h"

#include "base/random.h"
#include "base/reentrancy.h"
#include "base/sanitizer.h"

#include <stdlib.h>

/* malloc costs up to microseconds under ASan, so blocks come from a ring whose shadow is written
 * here with ASan's own marks. One word of shadow covers a granule. */
constexpr size_t RING_SIZE = 4 << 20;
constexpr size_t RING_WRAP = 128 << 10;
constexpr size_t MAX_RING_BLOCK_SIZE = 1 << 20;
constexpr size_t SHADOW_SCALE = 3;
constexpr size_t GRANULE = 64;
constexpr uint64_t HEAP_REDZONE = 0xfafafafafafafafa;
constexpr uint64_t FREED_HEAP = 0xfdfdfdfdfdfdfdfd;

static uintptr_t get_shadow_address(const void *address) {
  size_t scale = 0, offset = 0;
  if (gnaw_sanitizer.get_shadow_mapping) gnaw_sanitizer.get_shadow_mapping(&scale, &offset);
  return scale == SHADOW_SCALE ? ((uintptr_t)address >> SHADOW_SCALE) + offset : 0;
}

[[gnu::no_sanitize_address]] static void set_granule_shadow(const struct gnaw_arena *arena,
                                                            size_t from, size_t to, uint64_t mark) {
  volatile uint64_t *shadow = (volatile uint64_t *)arena->shadow;
  for (size_t granule = from / GRANULE; granule < to / GRANULE; granule++) shadow[granule] = mark;
}

/* The shadow of a granule whose first `size` bytes may be used. */
static uint64_t get_partial_granule_shadow(size_t size) {
  unsigned shift = (unsigned)size & ~7U;
  return size % 8 ? (HEAP_REDZONE << 8 | size % 8) << shift : HEAP_REDZONE << shift;
}

[[gnu::no_sanitize_address]] static void poison_first_bytes(const void *block) {
  volatile uint8_t *shadow = (volatile uint8_t *)get_shadow_address(block);
  if (shadow) *shadow = (uint8_t)HEAP_REDZONE;
}

void gnaw_init_arena(struct gnaw_arena *arena) {
  *arena = (struct gnaw_arena){.ring = gnaw_map_pages(RING_SIZE, GNAW_PRIVATE),
                               .heap_lock = PTHREAD_MUTEX_INITIALIZER};
  arena->shadow = get_shadow_address(arena->ring);
  if (arena->shadow) set_granule_shadow(arena, 0, RING_WRAP, HEAP_REDZONE);
}

void gnaw_free_arena(struct gnaw_arena *arena) {
  if (arena->shadow) set_granule_shadow(arena, 0, RING_SIZE, 0);
  gnaw_unmap_pages(arena->ring, RING_SIZE);
  free(arena->heap_blocks.items);
  gnaw_free_hash_map(&arena->heap_block_set);
}

void *gnaw_allocate_heap_block(struct gnaw_arena *arena, size_t size) {
  gnaw_enter_runtime();
  void *block = gnaw_allocate(size, 1);
  if (size == 0) poison_first_bytes(block);
  pthread_mutex_lock(&arena->heap_lock);
  GNAW_PUSH(&arena->heap_blocks, block);
  if (arena->shadow) gnaw_set_map_value(&arena->heap_block_set, gnaw_mix_bits((uintptr_t)block), 1);
  pthread_mutex_unlock(&arena->heap_lock);
  gnaw_leave_runtime();
  return block;
}

bool gnaw_is_arena_heap_block(struct gnaw_arena *arena, const void *block) {
  if (arena->heap_block_set.count == 0) return false;
  gnaw_enter_runtime();
  pthread_mutex_lock(&arena->heap_lock);
  bool is_found = gnaw_get_map_value(&arena->heap_block_set, gnaw_mix_bits((uintptr_t)block));
  pthread_mutex_unlock(&arena->heap_lock);
  gnaw_leave_runtime();
  return is_found;
}

static void free_heap_blocks(struct gnaw_arena *arena) {
  pthread_mutex_lock(&arena->heap_lock);
  gnaw_clear_hash_map(&arena->heap_block_set);
  while (arena->heap_blocks.count > 0) free(arena->heap_blocks.items[--arena->heap_blocks.count]);
  pthread_mutex_unlock(&arena->heap_lock);
}

void *gnaw_allocate_from_arena(struct gnaw_arena *arena, size_t size) {
  if (size > MAX_RING_BLOCK_SIZE || arena->used + size + 2 * GRANULE > RING_SIZE ||
      (arena->record_allocation_stacks && arena->shadow))
    return gnaw_allocate_heap_block(arena, size);
  size_t start = arena->used;
  if (!arena->shadow) {
    arena->used += (size + 16) & ~(size_t)15;
    return arena->ring + start;
  }
  start += GRANULE;
  size_t whole_end = start + size / GRANULE * GRANULE;
  set_granule_shadow(arena, arena->used, start, HEAP_REDZONE);
  set_granule_shadow(arena, start, whole_end, 0);
  arena->used = whole_end + GRANULE;
  set_granule_shadow(arena, whole_end, arena->used, get_partial_granule_shadow(size % GRANULE));
  if (arena->used < RING_SIZE)
    set_granule_shadow(arena, arena->used, arena->used + GRANULE, HEAP_REDZONE);
  return arena->ring + start;
}

void gnaw_reset_arena(struct gnaw_arena *arena) {
  if (arena->heap_blocks.count > 0) free_heap_blocks(arena);
  if (arena->used == arena->start) return;
  if (arena->shadow) {
    /* Only the last case's blocks stay marked as freed, so that a far overflow reads as one. */
    set_granule_shadow(arena, arena->freed_start, arena->freed_end, HEAP_REDZONE);
    set_granule_shadow(arena, arena->start, arena->used, FREED_HEAP);
  }
  arena->freed_start = arena->start;
  arena->freed_end = arena->used;
  arena->start = arena->used = arena->shadow && arena->used < RING_WRAP ? arena->used : 0;
}
