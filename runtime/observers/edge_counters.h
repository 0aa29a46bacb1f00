/* Edge coverage: one 8-bit hit counter for each edge, in one or more modules. A module is the
 * counter section of an executable or shared library, or the counters of the trace-pc hook. */
#ifndef GNAW_OBSERVERS_EDGE_COUNTERS_H
#define GNAW_OBSERVERS_EDGE_COUNTERS_H

#include "base/hash_map.h"
#include "base/memory.h"
#include "base/random.h"

constexpr uint32_t GNAW_MAX_COUNTER_MODULES = 1024;
constexpr uint32_t GNAW_MAX_TRACED_EDGES = 1 << 16;
constexpr uint32_t GNAW_BUCKET_COUNT = 8;

/* An entry of the compiler's PC table. Bit 0 of `flags` marks the entry block of a function. */
struct gnaw_pc_entry {
  uintptr_t pc, flags;
};

struct gnaw_counter_module {
  const uint8_t *counters;
  const struct gnaw_pc_entry *pcs; /* one for each counter, or nullptr */
  uint32_t first_edge, edge_count;
};

/* Edges are numbered from 0 across all modules. */
struct gnaw_edge_observer {
  bool is_tracing; /* the trace-pc hook counts */
  uint32_t previous_block, traced_edge_count;
  uint32_t module_count, edge_count;
  uint64_t scanned_load_count; /* the dynamic linker's count when modules were last searched for */
  struct gnaw_counter_module modules[GNAW_MAX_COUNTER_MODULES];
  /* The trace-pc hook numbers edges in order of discovery, from 1, to keep its module small. */
  uint16_t traced_edges[GNAW_MAX_TRACED_EDGES];
  uint8_t traced_counters[GNAW_MAX_TRACED_EDGES];
};

/* The exact blocks of the trace-pc hook, whose edges are hashed. Only an explanation needs them. */
struct gnaw_block_observer {
  uint8_t *counters;            /* nullptr disables the observer */
  struct gnaw_hash_map numbers; /* from the hook's return address to a counter's index, plus 1 */
};

static inline void gnaw_mark_block(const struct gnaw_block_observer *observer, const void *pc) {
  if (!GNAW_UNLIKELY(observer->counters)) return;
  uint64_t number = gnaw_get_map_value(&observer->numbers, gnaw_mix_bits((uintptr_t)pc));
  if (number) observer->counters[number - 1] = 1;
}

struct gnaw_edge_hit {
  uint32_t edge;
  uint8_t bucket;
};

/* Does nothing if `counters` is already registered. */
void gnaw_add_counter_module(struct gnaw_edge_observer *observer, const uint8_t *counters,
                             size_t edge_count, const struct gnaw_pc_entry *pcs);

/* The test program calls these around an execution. Its only module is the trace-pc hook's. */
void gnaw_start_tracing_edges(struct gnaw_edge_observer *observer);
void gnaw_stop_tracing_edges(struct gnaw_edge_observer *observer);
void gnaw_reset_traced_edges(struct gnaw_edge_observer *observer);

/* `block` is a 16-bit hash. A race between threads can corrupt a count, but not an index. */
static inline void gnaw_trace_block(struct gnaw_edge_observer *observer, uint32_t block) {
  if (!observer->is_tracing) return;
  uint16_t *edge = &observer->traced_edges[(uint16_t)(block ^ observer->previous_block)];
  observer->previous_block = block >> 1;
  if (GNAW_UNLIKELY(*edge == 0)) *edge = (uint16_t)++observer->traced_edge_count;
  uint8_t *counter = &observer->traced_counters[*edge];
  *counter = (uint8_t)(*counter + (*counter < UINT8_MAX));
}

/* Maps a nonzero hit count to libFuzzer's buckets: 1, 2, 3, 4-7, 8-15, 16-31, 32-127, 128-255. */
static inline uint8_t gnaw_get_hit_bucket(uint8_t hit_count) {
  if (hit_count < 4) return (uint8_t)(hit_count - (hit_count > 0));
  return hit_count < 8 ? 3 : hit_count < 16 ? 4 : hit_count < 32 ? 5 : hit_count < 128 ? 6 : 7;
}

/* `edge` is less than the observer's edge count. */
static inline const struct gnaw_counter_module *
gnaw_get_counter_module(const struct gnaw_edge_observer *observer, uint32_t edge) {
  const struct gnaw_counter_module *module = observer->modules;
  while (edge - module->first_edge >= module->edge_count) module++;
  return module;
}

static inline uint8_t gnaw_get_hit_count(const struct gnaw_edge_observer *observer, uint32_t edge) {
  const struct gnaw_counter_module *module = gnaw_get_counter_module(observer, edge);
  return module->counters[edge - module->first_edge];
}

/* `known_buckets` has a byte for each edge, with a bit for each bucket. Returns whether some
 * counter is in a bucket whose bit is clear. */
bool gnaw_has_unknown_bucket(const struct gnaw_edge_observer *observer,
                             const uint8_t *known_buckets);

/* Lists the edges with nonzero counters in ascending order, and returns their number. `hits` has
 * capacity for every edge. */
uint32_t gnaw_list_edge_hits(const struct gnaw_edge_observer *observer, struct gnaw_edge_hit *hits);

#endif
