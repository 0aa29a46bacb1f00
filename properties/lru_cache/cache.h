/* A cache that evicts its least recently used entry when it is full. */
#ifndef CACHE_H
#define CACHE_H

#include <stddef.h>

enum { CACHE_MAX_KEY_LENGTH = 15, CACHE_MISS = -1 };

/* `capacity` is at least 1. */
struct cache *cache_new(size_t capacity);
void cache_free(struct cache *cache);

/* Each makes `key` the most recently used. cache_get returns CACHE_MISS for an absent key. */
void cache_put(struct cache *cache, const char *key, int value);
int cache_get(struct cache *cache, const char *key);

#endif
