/* An open-addressing map from 64-bit keys to nonzero 64-bit values. The low bits of a key select
 * its slot, so a key must already be a hash. */
#ifndef GNAW_BASE_HASH_MAP_H
#define GNAW_BASE_HASH_MAP_H

#include <stddef.h>
#include <stdint.h>

struct gnaw_hash_slot {
  uint64_t key;
  uint64_t value; /* 0 in an empty slot */
};

/* Returns the slot that holds `key`, or the empty slot in which to insert it. `capacity` is a power
 * of two, and at least one slot is empty. The caller owns `slots`, which may be shared memory. */
static inline struct gnaw_hash_slot *gnaw_find_hash_slot(struct gnaw_hash_slot *slots,
                                                         size_t capacity, uint64_t key) {
  size_t mask = capacity - 1, index = (size_t)key & mask;
  while (slots[index].value && slots[index].key != key) index = (index + 1) & mask;
  return &slots[index];
}

/* Empties the occupied `slot`, and moves later entries so that lookups still find them. */
void gnaw_erase_hash_slot(struct gnaw_hash_slot *slots, size_t capacity,
                          struct gnaw_hash_slot *slot);

/* A map that grows on the heap. It is empty when zeroed. */
struct gnaw_hash_map {
  struct gnaw_hash_slot *slots;
  size_t count, capacity;
};

/* Returns 0 if `key` is absent. */
static inline uint64_t gnaw_get_map_value(const struct gnaw_hash_map *map, uint64_t key) {
  return map->count > 0 ? gnaw_find_hash_slot(map->slots, map->capacity, key)->value : 0;
}

/* `value` must not be 0. */
void gnaw_set_map_value(struct gnaw_hash_map *map, uint64_t key, uint64_t value);

/* Removes every entry and keeps the memory. */
void gnaw_clear_hash_map(struct gnaw_hash_map *map);
void gnaw_free_hash_map(struct gnaw_hash_map *map);

#endif
