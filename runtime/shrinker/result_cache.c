#include "shrinker/result_cache.h"

#include <stdlib.h>
#include <string.h>

/* Few traces are stored, because a large heap slows every fork. */
constexpr unsigned MAX_STORED_DRAWS = 128;
constexpr unsigned MAX_STORED_CHOICES_SIZE = 2048;
constexpr size_t MAX_STORED_BYTES = 2 << 20;

/* Hashes increasingly long prefixes of `choices` in one scan. Zero words do not change the sum,
 * since the decoder reads zeros past the end. */
struct prefix_hasher {
  struct gnaw_slice choices;
  size_t offset;
  uint64_t sum;
};

static uint64_t hash_word(uint64_t word, size_t offset) {
  return gnaw_mix_bits(word * (offset * 0x9e3779b97f4a7c15U + 1));
}

static uint64_t hash_prefix(struct prefix_hasher *hasher, size_t length) {
  size_t end = GNAW_MIN(length, hasher->choices.size), offset = hasher->offset;
  uint64_t sum = hasher->sum, tail = 0;
  for (; offset + 8 <= end; offset += 8) {
    uint64_t word = gnaw_load64(hasher->choices.data + offset);
    if (word) sum += hash_word(gnaw_mix_bits(word), offset);
  }
  for (size_t i = end; i > offset; i--) tail = tail << 8 | hasher->choices.data[i - 1];
  hasher->offset = offset;
  hasher->sum = sum;
  return gnaw_hash_pair(sum + hash_word(gnaw_mix_bits(tail), offset), length);
}

struct gnaw_cached_result *gnaw_find_cached_result(const struct gnaw_result_cache *cache,
                                                   struct gnaw_slice choices) {
  struct prefix_hasher hasher = {.choices = choices};
  for (size_t i = 0; i < cache->lengths.count; i++) {
    uint64_t entry =
        gnaw_get_map_value(&cache->by_prefix, hash_prefix(&hasher, cache->lengths.items[i]));
    if (entry) return cache->entries.items[entry - 1];
  }
  return nullptr;
}

static void index_last_result(struct gnaw_result_cache *cache, struct gnaw_slice choices,
                              uint32_t length) {
  gnaw_set_map_value(&cache->by_prefix,
                     hash_prefix(&(struct prefix_hasher){.choices = choices}, length),
                     cache->entries.count);
  size_t offset = 0, count = cache->lengths.count;
  while (offset < count && cache->lengths.items[offset] < length) offset++;
  if (offset < count && cache->lengths.items[offset] == length) return;
  GNAW_PUSH(&cache->lengths, 0);
  uint32_t *slot = &cache->lengths.items[offset];
  memmove(slot + 1, slot, (count - offset) * sizeof *slot);
  *slot = length;
}

/* A string may consume a different number of input bytes than it has in the trace. */
static bool has_fixed_widths(const struct gnaw_trace *trace) {
  for (size_t i = 0; i < trace->draw_count; i++)
    if (gnaw_is_string(&trace->draws[i])) return false;
  return true;
}

struct gnaw_cached_result *gnaw_add_cached_result(struct gnaw_result_cache *cache,
                                                  struct gnaw_slice choices,
                                                  enum gnaw_oracle_result result,
                                                  const struct gnaw_trace *trace) {
  struct gnaw_cached_result *entry = gnaw_allocate(1, sizeof *entry);
  entry->result = result;
  GNAW_PUSH(&cache->entries, entry);
  if (trace) index_last_result(cache, gnaw_get_choices(trace), trace->choices_size);
  if (!trace || choices.size < trace->choices_size ||
      !gnaw_are_bytes_equal(choices.data, trace->choices, trace->choices_size))
    index_last_result(cache, choices,
                      trace && has_fixed_widths(trace) ? trace->choices_size : UINT32_MAX);
  if (trace && trace->draw_count <= MAX_STORED_DRAWS &&
      trace->choices_size <= MAX_STORED_CHOICES_SIZE && cache->stored_bytes < MAX_STORED_BYTES) {
    gnaw_copy_trace(&entry->trace, trace);
    cache->stored_bytes += entry->trace.capacity;
  }
  return entry;
}

void gnaw_free_result_cache(struct gnaw_result_cache *cache) {
  for (size_t i = 0; i < cache->entries.count; i++) {
    gnaw_free_trace(&cache->entries.items[i]->trace);
    free(cache->entries.items[i]);
  }
  free(cache->entries.items);
  free(cache->lengths.items);
  gnaw_free_hash_map(&cache->by_prefix);
}
