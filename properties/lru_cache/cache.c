#include "cache.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct entry {
  char key[CACHE_MAX_KEY_LENGTH + 1];
  int value;
  unsigned long last_use; /* 0 in an empty entry */
};

struct cache {
  size_t capacity;
  unsigned long clock;
  struct entry entries[];
};

struct cache *cache_new(size_t capacity) {
  struct cache *cache = calloc(1, sizeof *cache + capacity * sizeof *cache->entries);
  if (!cache) abort();
  cache->capacity = capacity;
  return cache;
}

void cache_free(struct cache *cache) { free(cache); }

static struct entry *find_entry(struct cache *cache, const char *key) {
  for (size_t i = 0; i < cache->capacity; i++)
    if (cache->entries[i].last_use && strcmp(cache->entries[i].key, key) == 0)
      return &cache->entries[i];
  return NULL;
}

void cache_put(struct cache *cache, const char *key, int value) {
  struct entry *entry = find_entry(cache, key);
#ifdef LRU_CACHE_BUG
  if (entry) {
    entry->value = value; /* and its last use is not updated */
    return;
  }
#endif
  if (!entry) {
    entry = cache->entries;
    for (size_t i = 1; i < cache->capacity; i++)
      if (cache->entries[i].last_use < entry->last_use) entry = &cache->entries[i];
    snprintf(entry->key, sizeof entry->key, "%s", key);
  }
  entry->value = value;
  entry->last_use = ++cache->clock;
}

int cache_get(struct cache *cache, const char *key) {
  struct entry *entry = find_entry(cache, key);
  if (!entry) return CACHE_MISS;
  entry->last_use = ++cache->clock;
  return entry->value;
}
