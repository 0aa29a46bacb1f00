#include "cache.h"

#include <gnaw.h>
#include <string.h>

enum { MAX_CAPACITY = 4 };

struct model_entry {
  const char *key;
  int value;
};

/* The entries are in the order of their last use, the most recent first. */
struct model {
  struct cache *cache;
  size_t capacity, count;
  struct model_entry entries[MAX_CAPACITY];
};

static size_t find_key(const struct model *model, const char *key) {
  size_t index = 0;
  while (index < model->count && strcmp(model->entries[index].key, key) != 0) index++;
  return index;
}

static void use_entry(struct model *model, struct model_entry entry) {
  size_t index = find_key(model, entry.key);
  if (index == model->capacity) index--;
  if (index == model->count) model->count++;
  memmove(model->entries + 1, model->entries, index * sizeof entry);
  model->entries[0] = entry;
}

static void put_value(void *state) {
  struct model *model = state;
  const char *key = gnaw_string("key", 1, 1, "abcde");
  int value = gnaw_int32("value", 0, 999);
  GNAW_RECORD(cache_put(model->cache, key, value), model->cache, key, value);
  use_entry(model, (struct model_entry){key, value});
}

static void get_value(void *state) {
  struct model *model = state;
  const char *key = gnaw_string("key", 1, 1, "abcde");
  size_t index = find_key(model, key);
  int expected = index < model->count ? model->entries[index].value : CACHE_MISS;
  GNAW_RECORD(GNAW_CHECK_EQ(cache_get(model->cache, key), expected), model->cache, key, expected);
  if (index < model->count) use_entry(model, model->entries[index]);
}

GNAW_PROPERTY(cache_evicts_the_oldest_entry) {
  static const gnaw_action actions[] = {{.name = "put", .run = put_value, .weight = 2},
                                        {.name = "get", .run = get_value, .weight = 1}};
  struct model model = {.capacity = gnaw_size("capacity", 1, MAX_CAPACITY)};
  model.cache = GNAW_RECORD_NEW("cache", cache_new(model.capacity), model.capacity);
  GNAW_DEFER(cache_free, model.cache);
  GNAW_STEPS("steps", 0, 30, actions, NULL, &model);
}
