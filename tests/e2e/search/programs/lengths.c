/* Each property fails only near a declared maximum, or at one fault point of many. */
#include <gnaw.h>

#include <string.h>

/* The search gets no comparison to solve. */
#ifdef __clang__
__attribute__((noinline, no_sanitize("coverage")))
#endif
static bool is_below(size_t value, size_t limit) {
  return value < limit;
}

GNAW_PROPERTY(bytes) { GNAW_CHECK(is_below(gnaw_bytes("data", 0, 6000000).size, 5500000)); }

GNAW_PROPERTY(string) {
  GNAW_CHECK(is_below(strlen(gnaw_string("data", 0, 3000000, "ab")), 2800000));
}

GNAW_PROPERTY(text) {
  size_t count = 0;
  for (const char *text = gnaw_text("data", 0, 2000000); *text; text++)
    count += (*text & 0xc0) != 0x80;
  GNAW_CHECK(is_below(count, 1800000));
}

GNAW_PROPERTY(repeat) {
  size_t count = 0;
  GNAW_REPEAT("steps", 0, 45000) {
    count += 1 + 0 * gnaw_bool("flag");
  }
  GNAW_CHECK(is_below(count, 42000));
}

GNAW_PROPERTY(repeat_limited_by_max_draws, .max_draws = 400000) {
  size_t count = 0;
  GNAW_REPEAT("steps", 0, 1000000) {
    count += 1 + 0 * gnaw_bool("flag");
  }
  GNAW_CHECK(is_below(count, 170000));
}

GNAW_PROPERTY(fault_point) {
  size_t call_count = gnaw_bool("is_long") ? 1000 : 3;
  GNAW_FAULT_POINTS("faults");
  for (size_t call = 1; is_below(call, call_count + 1); call++)
    if (gnaw_should_fail()) GNAW_CHECK(is_below(call, 737) || !is_below(call, 738));
}
