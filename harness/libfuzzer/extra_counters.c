#include "libfuzzer/extra_counters.h"

/* libFuzzer clears them before every execution, so they are few. */
constexpr size_t EXTRA_COUNTER_COUNT = 128;

__attribute__((section("__libfuzzer_extra_counters"), aligned(8),
               used)) static uint8_t extra_counters[EXTRA_COUNTER_COUNT];

extern const uint8_t __start___libfuzzer_extra_counters[], __stop___libfuzzer_extra_counters[];

/* Once all features are used, only gnaw's in-memory corpus keeps the input. */
void gnaw_set_unused_extra_counter(uint64_t hash) {
  static const uint8_t min_count_of_bucket[GNAW_BUCKET_COUNT] = {1, 2, 3, 4, 8, 16, 32, 128};
  static bool is_used[EXTRA_COUNTER_COUNT * GNAW_BUCKET_COUNT];
  for (size_t step = 0; step < GNAW_ARRAY_LENGTH(is_used); step++) {
    size_t feature = (size_t)((hash + step) % GNAW_ARRAY_LENGTH(is_used));
    if (is_used[feature]) continue;
    is_used[feature] = true;
    extra_counters[feature / GNAW_BUCKET_COUNT] = min_count_of_bucket[feature % GNAW_BUCKET_COUNT];
    return;
  }
}

void gnaw_add_extra_counters(struct gnaw_edge_observer *observer) {
  const uint8_t *start = __start___libfuzzer_extra_counters;
  size_t size = (uintptr_t)__stop___libfuzzer_extra_counters - (uintptr_t)start;
  /* gnaw's own counters are zero whenever the search reads the section. */
  if (size > sizeof extra_counters) gnaw_add_counter_module(observer, start, size, nullptr);
}
