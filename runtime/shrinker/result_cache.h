/* The oracle result of every executed candidate, indexed by the prefix that the execution read. */
#ifndef GNAW_SHRINKER_RESULT_CACHE_H
#define GNAW_SHRINKER_RESULT_CACHE_H

#include "base/hash_map.h"
#include "shrinker/oracle.h"

static inline uint64_t gnaw_hash_pair(uint64_t a, uint64_t b) {
  return gnaw_mix_bits(gnaw_mix_bits(a) + b);
}

struct gnaw_cached_result {
  enum gnaw_oracle_result result;
  uint64_t accepted_round; /* the round in which it was accepted, or 0 */
  struct gnaw_trace trace; /* empty if it is large or the cache is full */
};

/* Empty when zeroed. */
struct gnaw_result_cache {
  struct gnaw_hash_map by_prefix; /* an index in `entries`, plus one */
  GNAW_VECTOR(struct gnaw_cached_result *) entries;
  GNAW_VECTOR(uint32_t) lengths; /* of the indexed prefixes, in increasing order */
  size_t stored_bytes;
};

/* The execution that read only a prefix of `choices`, or nullptr. */
struct gnaw_cached_result *gnaw_find_cached_result(const struct gnaw_result_cache *cache,
                                                   struct gnaw_slice choices);

/* `trace` is nullptr if it is unreliable. */
struct gnaw_cached_result *gnaw_add_cached_result(struct gnaw_result_cache *cache,
                                                  struct gnaw_slice choices,
                                                  enum gnaw_oracle_result result,
                                                  const struct gnaw_trace *trace);
void gnaw_free_result_cache(struct gnaw_result_cache *cache);

#endif
