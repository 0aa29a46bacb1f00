/* uthash against a model: an array of entries in the order that the table should iterate. */
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>
#include <uthash.h>

enum { MAX_STEPS = 40, MAX_BATCH = 100, MAX_ENTRIES = 400, MAX_KEY = 30 };

struct entry {
  gnaw_buffer key;
  int value;
  UT_hash_handle hh;
};

struct state {
  struct entry *table;
  struct entry *model[MAX_ENTRIES];
  size_t count;
};

/* Returns the index of `key` in the model, or s->count. */
static size_t find_model_index(const struct state *s, gnaw_buffer key) {
  size_t index = 0;
  while (index < s->count && (s->model[index]->key.size != key.size ||
                              memcmp(s->model[index]->key.data, key.data, key.size) != 0))
    index++;
  return index;
}

static void remove_from_model(struct state *s, size_t index) {
  for (s->count--; index < s->count; index++) s->model[index] = s->model[index + 1];
}

static struct entry *find_and_check(struct state *s, gnaw_buffer key) {
  const size_t index = find_model_index(s, key);
  struct entry *actual;
  HASH_FIND(hh, s->table, key.data, key.size, actual);
  GNAW_CHECK_EQ(actual, index < s->count ? s->model[index] : NULL);
  return actual;
}

static void put_and_check(struct state *s, gnaw_buffer key, int value) {
  struct entry *entry = gnaw_alloc(sizeof *entry), *old = find_and_check(s, key);
  *entry = (struct entry){.key = key, .value = value};
  if (old) {
    HASH_DELETE(hh, s->table, old);
    remove_from_model(s, find_model_index(s, key));
  }
  HASH_ADD_KEYPTR(hh, s->table, key.data, key.size, entry);
  s->model[s->count++] = entry;
}

static void put(void *state) {
  const gnaw_buffer key = gnaw_bytes("key", 0, MAX_KEY);
  put_and_check(state, key, gnaw_int32("value", 0, 9));
}

/* The table only grows its buckets at a size that single steps seldom reach. */
static void put_many(void *state) {
  const uint32_t first = gnaw_uint32("first", 0, UINT32_MAX);
  for (uint32_t i = gnaw_uint32("count", 1, MAX_BATCH); i > 0; i--) {
    uint32_t *key = gnaw_alloc(sizeof *key);
    *key = first + i;
    put_and_check(state, (gnaw_buffer){(uint8_t *)key, sizeof *key}, (int)(i % 10));
  }
}

static void find(void *state) { find_and_check(state, gnaw_bytes("key", 0, MAX_KEY)); }

static void delete_one(void *state) {
  struct state *s = state;
  const size_t index = gnaw_index("entry", s->count);
  struct entry *entry = find_and_check(s, s->model[index]->key);
  HASH_DELETE(hh, s->table, entry);
  remove_from_model(s, index);
  find_and_check(s, entry->key);
}

static int compare_values(const struct entry *a, const struct entry *b) {
  return a->value - b->value;
}

static void sort(void *state) {
  struct state *s = state;
  HASH_SORT(s->table, compare_values);
  for (size_t sorted = 1; sorted < s->count; sorted++) {
    struct entry *entry = s->model[sorted];
    size_t index = sorted;
    for (; index > 0 && compare_values(s->model[index - 1], entry) > 0; index--)
      s->model[index] = s->model[index - 1];
    s->model[index] = entry;
  }
}

static void clear(void *state) {
  struct state *s = state;
  HASH_CLEAR(hh, s->table);
  s->count = 0;
}

static bool has_capacity(const void *state) {
  return ((const struct state *)state)->count + MAX_BATCH <= MAX_ENTRIES;
}

static bool has_entries(const void *state) { return ((const struct state *)state)->count > 0; }

static void check_iteration_order(void *state) {
  const struct state *s = state;
  GNAW_CHECK_EQ(HASH_COUNT(s->table), s->count);
  const struct entry *entry = s->table;
  for (size_t index = 0; index < s->count; index++, entry = entry->hh.next) {
    GNAW_CHECK(entry && entry == s->model[index]);
    GNAW_CHECK(entry->hh.prev == (index > 0 ? s->model[index - 1] : NULL));
  }
  GNAW_CHECK(entry == NULL);
}

GNAW_PROPERTY(uthash_matches_model) {
  static const gnaw_action actions[] = {
      {"put", put, has_capacity, 6},
      {"find", find, NULL, 3},
      {"delete", delete_one, has_entries, 4},
      {"put_many", put_many, has_capacity, 1},
      {"sort", sort, NULL, 1},
      {"clear", clear, NULL, 1},
  };
  struct state *state = gnaw_alloc(sizeof *state);
  GNAW_DEFER(clear, state);
  GNAW_STEPS("steps", 0, MAX_STEPS, actions, check_iteration_order, state);
}
