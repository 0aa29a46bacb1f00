#include "base/hash_map.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void gnaw_erase_hash_slot(struct gnaw_hash_slot *slots, size_t capacity,
                          struct gnaw_hash_slot *slot) {
  size_t mask = capacity - 1, hole = (size_t)(slot - slots);
  for (size_t index = (hole + 1) & mask; slots[index].value; index = (index + 1) & mask) {
    size_t probe_distance = (index - (size_t)slots[index].key) & mask;
    if (probe_distance < ((index - hole) & mask)) continue;
    slots[hole] = slots[index];
    hole = index;
  }
  slots[hole].value = 0;
}

static void grow_hash_map(struct gnaw_hash_map *map) {
  struct gnaw_hash_map old = *map;
  map->capacity = GNAW_MAX(128, 4 * old.capacity);
  map->slots = gnaw_allocate(map->capacity, sizeof *map->slots);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].value)
      *gnaw_find_hash_slot(map->slots, map->capacity, old.slots[i].key) = old.slots[i];
  free(old.slots);
}

void gnaw_set_map_value(struct gnaw_hash_map *map, uint64_t key, uint64_t value) {
  if (2 * map->count >= map->capacity) grow_hash_map(map);
  struct gnaw_hash_slot *slot = gnaw_find_hash_slot(map->slots, map->capacity, key);
  map->count += slot->value == 0;
  *slot = (struct gnaw_hash_slot){.key = key, .value = value};
}

void gnaw_clear_hash_map(struct gnaw_hash_map *map) {
  if (map->count > 0) memset(map->slots, 0, map->capacity * sizeof *map->slots);
  map->count = 0;
}

void gnaw_free_hash_map(struct gnaw_hash_map *map) {
  free(map->slots);
  *map = (struct gnaw_hash_map){};
}
