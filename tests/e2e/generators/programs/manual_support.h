/* The code that the examples of docs/api.md test. */
#include <errno.h>
#include <fcntl.h>
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void parse(const char *source) { GNAW_CHECK_UTF8(source, strlen(source)); }

/* Fails to reject one pair of flags. */
static bool are_valid_flags(int flags) {
  return (flags & (O_CREAT | O_EXCL)) != O_EXCL || flags & O_TRUNC;
}

/* Overflows at 2^31. */
static int parse_id(const char *field) { return (int)(strtoull(field + 3, NULL, 10) & 0xffffffff); }

struct tree {
  struct tree *left, *right;
};

struct stream {
  size_t size;
};
static void stream_write(struct stream *stream, const void *, size_t size) { stream->size += size; }

struct cache {
  const char *keys[50];
  size_t count;
};
static struct cache *cache_new(void) { return calloc(1, sizeof(struct cache)); }
static void cache_free(struct cache *cache) { free(cache); }
static size_t cache_size(const struct cache *cache) { return cache->count; }
static void cache_put(struct cache *cache, const char *key) { cache->keys[cache->count++] = key; }

static size_t cache_find(const struct cache *cache, const char *key) {
  size_t index = 0;
  while (index < cache->count && strcmp(cache->keys[index], key) != 0) index++;
  return index;
}

static bool cache_has(const struct cache *cache, const char *key) {
  return cache_find(cache, key) < cache->count;
}

static bool cache_drop(struct cache *cache, const char *key) {
  size_t index = cache_find(cache, key);
  if (index == cache->count) return false;
  cache->keys[index] = cache->keys[--cache->count];
  return true;
}

ssize_t __real_write(int file, const void *data, size_t size);

/* Ignores the result of the 737th write. */
static bool copy_blocks(int count, bool (*write_block)(int index)) {
  for (int index = 0; index < count; index++)
    if (!write_block(index) && index != 736) return false;
  return true;
}

static struct table *table_new(void) {
  struct table *volatile table = malloc(24);
  return table;
}
static void table_free(struct table *table) { free(table); }
