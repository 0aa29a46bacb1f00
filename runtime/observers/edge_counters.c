#include "observers/edge_counters.h"

#include "base/bits.h"

#include <string.h>

#ifdef __x86_64__
#include <immintrin.h>
#endif

void gnaw_add_counter_module(struct gnaw_edge_observer *observer, const uint8_t *counters,
                             size_t edge_count, const struct gnaw_pc_entry *pcs) {
  for (uint32_t i = 0; i < observer->module_count; i++)
    if (observer->modules[i].counters == counters) return;
  if (edge_count == 0 || observer->module_count == GNAW_MAX_COUNTER_MODULES) return;
  observer->modules[observer->module_count++] =
      (struct gnaw_counter_module){counters, pcs, observer->edge_count, (uint32_t)edge_count};
  observer->edge_count += (uint32_t)edge_count;
}

void gnaw_start_tracing_edges(struct gnaw_edge_observer *observer) {
  if (observer->traced_edge_count > 0) memset(observer->traced_counters, 0, observer->edge_count);
  observer->previous_block = 0;
  observer->is_tracing = true;
}

void gnaw_stop_tracing_edges(struct gnaw_edge_observer *observer) {
  observer->is_tracing = false;
  if (observer->traced_edge_count == 0) return;
  /* A multiple of the vector size; the counters past the last edge are zero. */
  observer->edge_count = GNAW_MIN((observer->traced_edge_count | 31) + 1, GNAW_MAX_TRACED_EDGES);
  observer->modules[0] = (struct gnaw_counter_module){.counters = observer->traced_counters,
                                                      .edge_count = observer->edge_count};
  observer->module_count = 1;
}

void gnaw_reset_traced_edges(struct gnaw_edge_observer *observer) {
  if (observer->traced_edge_count > 0) memset(observer, 0, sizeof *observer);
}

#ifdef __x86_64__
/* Advances `*offset` over whole vectors, and stops at one that has an unknown bucket. */
__attribute__((target("avx2"))) static void
skip_known_vectors(const uint8_t *counters, const uint8_t *known, size_t size, size_t *offset) {
  /* The bucket bit by the low nibble of a count below 16, and by the high nibble of the rest. */
  const __m256i low_bits = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 1, 2, 4, 8, 8, 8, 8, 16, 16, 16, 16, 16, 16, 16, 16));
  const __m256i high_bits = _mm256_broadcastsi128_si256(
      _mm_setr_epi8(0, 32, 64, 64, 64, 64, 64, 64, -128, -128, -128, -128, -128, -128, -128, -128));
  const __m256i nibble = _mm256_set1_epi8(15);
  size_t start = *offset;
  /* No branch depends on which counters are zero, since that is unpredictable. */
  for (; start + 32 <= size; start += 32) {
    __m256i counts = _mm256_loadu_si256((const void *)(counters + start));
    __m256i high = _mm256_and_si256(_mm256_srli_epi16(counts, 4), nibble);
    __m256i buckets = _mm256_max_epu8(_mm256_shuffle_epi8(low_bits, counts),
                                      _mm256_shuffle_epi8(high_bits, high));
    if (!_mm256_testc_si256(_mm256_loadu_si256((const void *)(known + start)), buckets)) break;
  }
  *offset = start;
}
#endif

/* Returns a mask with bit 8n + 7 set if counter `offset` + n is nonzero, for n below 8. */
static uint64_t get_nonzero_mask(const struct gnaw_counter_module *module, size_t offset) {
  constexpr uint64_t LOW_BITS = 0x7f7f7f7f7f7f7f7fU;
  uint64_t word = 0;
  if (offset + 8 <= module->edge_count)
    word = gnaw_load64(module->counters + offset);
  else
    for (size_t i = module->edge_count; i-- > offset;) word = word << 8 | module->counters[i];
  return (((word & LOW_BITS) + LOW_BITS) | word) & ~LOW_BITS;
}

bool gnaw_has_unknown_bucket(const struct gnaw_edge_observer *observer,
                             const uint8_t *known_buckets) {
  for (uint32_t i = 0; i < observer->module_count; i++) {
    const struct gnaw_counter_module *module = &observer->modules[i];
    const uint8_t *known = known_buckets + module->first_edge;
    size_t offset = 0;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
      skip_known_vectors(module->counters, known, module->edge_count, &offset);
#endif
    for (; offset < module->edge_count; offset += 8)
      for (uint64_t mask = get_nonzero_mask(module, offset); mask; mask &= mask - 1) {
        size_t index = offset + gnaw_count_trailing_zeros(mask) / 8;
        if (!(known[index] >> gnaw_get_hit_bucket(module->counters[index]) & 1)) return true;
      }
  }
  return false;
}

/* Returns the offset of the first group of 64 counters, from `offset` on, that is not all zero. */
static uint32_t skip_zero_counters(const struct gnaw_counter_module *module, uint32_t offset) {
  for (; offset + 64 <= module->edge_count; offset += 64) {
    uint64_t bits = 0;
    for (size_t i = 0; i < 64; i += 8) bits |= gnaw_load64(module->counters + offset + i);
    if (bits) break;
  }
  return offset;
}

uint32_t gnaw_list_edge_hits(const struct gnaw_edge_observer *observer,
                             struct gnaw_edge_hit *hits) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < observer->module_count; i++) {
    const struct gnaw_counter_module module = observer->modules[i];
    for (uint32_t offset = 0; offset < module.edge_count; offset += 8) {
      if (offset % 64 == 0) offset = skip_zero_counters(&module, offset);
      for (uint64_t mask = get_nonzero_mask(&module, offset); mask; mask &= mask - 1) {
        uint32_t index = offset + gnaw_count_trailing_zeros(mask) / 8;
        hits[count++] = (struct gnaw_edge_hit){module.first_edge + index,
                                               gnaw_get_hit_bucket(module.counters[index])};
      }
    }
  }
  return count;
}
