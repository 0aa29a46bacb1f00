/* Helpers of the logic workloads. Each is a small implementation with one bug of a type that real
 * fix commits show, checked against a reference model or an invariant. */
#ifndef LOGIC_H
#define LOGIC_H

#include "workload.h"

#include <string.h>

/* -DIS_FIXED=1 applies every fix. It is a constant, so that a fix adds no edge to its bug. */
#ifndef IS_FIXED
#define IS_FIXED 0
#endif

enum { ABSENT = -1 };

static inline int64_t get_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t get_max(int64_t a, int64_t b) { return a > b ? a : b; }

/* The half-open interval [start, end). */
struct interval {
  int64_t start, end;
};

static inline bool intervals_overlap(struct interval a, struct interval b) {
  return a.start < b.end && b.start < a.end;
}

#define INSERT_AT(array, count, index, ...)                                                        \
  (memmove(&(array)[(index) + 1], &(array)[index], ((count)++ - (index)) * sizeof *(array)),       \
   (array)[index] = (__VA_ARGS__))
#define REMOVE_AT(array, count, index)                                                             \
  memmove(&(array)[index], &(array)[(index) + 1], (--(count) - (index)) * sizeof *(array))

/* An association list, in insertion order. */
struct map {
  struct map_entry {
    int64_t key, value;
  } entries[MAX_OPS];
  size_t count;
};

/* Returns map->count if `key` is absent. */
static inline size_t find_index(const struct map *map, int64_t key) {
  size_t index = 0;
  while (index < map->count && map->entries[index].key != key) index++;
  return index;
}

static inline int64_t get_value(const struct map *map, int64_t key) {
  const size_t index = find_index(map, key);
  return index < map->count ? map->entries[index].value : ABSENT;
}

static inline void set_value(struct map *map, int64_t key, int64_t value) {
  const size_t index = find_index(map, key);
  if (index == map->count) map->count++;
  map->entries[index] = (struct map_entry){key, value};
}

static inline void remove_key(struct map *map, int64_t key) {
  const size_t index = find_index(map, key);
  if (index < map->count) REMOVE_AT(map->entries, map->count, index);
}

#endif
