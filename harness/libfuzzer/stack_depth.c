#include "libfuzzer/stack_depth.h"

#include "base/bits.h"

/* libFuzzer resets it before each execution, and instrumented functions lower it. */
[[gnu::weak, gnu::tls_model("initial-exec")]] extern thread_local uintptr_t __sancov_lowest_stack;

/* Two counters for each doubling, from 32 KiB. */
constexpr unsigned MIN_DEPTH_BITS = 16;
static uint8_t depth_counters[32];
static unsigned last_index;
static uint32_t reached_counters;

void gnaw_count_stack_depth(struct gnaw_edge_observer *observer) {
  uintptr_t frame = (uintptr_t)__builtin_frame_address(0);
  uint64_t depth = frame - GNAW_MIN(frame, __sancov_lowest_stack);
  unsigned bits = gnaw_get_bit_width(depth);
  depth_counters[last_index] = 0;
  if (bits < MIN_DEPTH_BITS || bits >= MIN_DEPTH_BITS + sizeof depth_counters / 2) return;
  if (reached_counters == 0)
    gnaw_add_counter_module(observer, depth_counters, sizeof depth_counters, nullptr);
  last_index = 2 * (bits - MIN_DEPTH_BITS) + (unsigned)(depth >> (bits - 2) & 1);
  depth_counters[last_index] = 1;
  reached_counters |= 1U << last_index;
}

uint32_t gnaw_count_stack_depth_features(void) { return gnaw_count_ones(reached_counters); }
