/* Ring indices, intervals, and small sorts and searches. */
#include "planted_bug.h"

/* The free-running counters of the Linux kernel's kfifo. */
GNAW_PROPERTY(ring_write_misses_the_unread_elements) {
  const uint32_t capacity = UINT32_C(1) << gnaw_uint32("exponent", 0, 31);
  const uint32_t tail = DRAW_UINT32("tail");
  const uint32_t head = tail + gnaw_uint32("count", 1, capacity);
  const uint32_t unread = tail + gnaw_uint32("index", 0, head - tail - 1);
  const bool is_full = UNLESS_BUG(head - tail == capacity, head == tail + (uint64_t)capacity);
  GNAW_CHECK(is_full || (head & (capacity - 1)) != (unread & (capacity - 1)));
}

GNAW_PROPERTY(ring_distance_inverts_advance) {
  const uint32_t capacity = gnaw_uint32("capacity", 1, UINT32_MAX);
  const uint32_t start = gnaw_uint32("start", 0, capacity - 1);
  const uint32_t count = gnaw_uint32("count", 0, capacity - 1);
  const bool wraps = UNLESS_BUG(count >= capacity - start, start + count >= capacity);
  const uint32_t end = wraps ? count - (capacity - start) : start + count;
  GNAW_CHECK(end < capacity && (end >= start ? end - start : capacity - start + end) == count);
}

/* The comparison of TCP sequence numbers. */
GNAW_PROPERTY(sequence_order_survives_wrapping) {
  const uint32_t first = DRAW_UINT32("first");
  const uint32_t second = first + gnaw_uint32("distance", 1, INT32_MAX);
  GNAW_CHECK(UNLESS_BUG((int32_t)(first - second) < 0, first < second));
}

GNAW_PROPERTY(intervals_overlap_if_they_share_a_point) {
  const int64_t a_from = DRAW_INT64("a_from");
  const int64_t a_to = gnaw_int("a_to", a_from, INT64_MAX);
  const int64_t b_from = DRAW_INT64("b_from");
  const int64_t b_to = gnaw_int("b_to", b_from, INT64_MAX);
  const int64_t point = a_from > b_from ? a_from : b_from;
  GNAW_CHECK_EQ(a_from <= b_to && UNLESS_BUG(b_from <= a_to, b_from < a_to),
                point <= a_to && point <= b_to);
}

GNAW_PROPERTY(range_check_does_not_wrap) {
  const uint64_t offset = DRAW_UINT64("offset");
  const uint64_t size = DRAW_UINT64("size");
  const uint64_t limit = DRAW_UINT64("limit");
  GNAW_CHECK_EQ(size <= limit && UNLESS_BUG(offset <= limit - size, offset + size <= limit),
                (unsigned __int128)offset + size <= limit);
}

/* Checks the order, and that a drawn value occurs equally often in both arrays. */
static void check_sorted_copy(const int32_t *sorted, const int32_t *original, size_t count) {
  const int32_t value = DRAW_INT32("value");
  int difference = 0;
  for (size_t i = 0; i < count; i++) {
    if (i > 0) GNAW_CHECK_LE(sorted[i - 1], sorted[i]);
    difference += (sorted[i] == value) - (original[i] == value);
  }
  GNAW_CHECK_EQ(difference, 0);
}

GNAW_PROPERTY(insertion_sort_sorts) {
  int32_t original[5], items[5];
  size_t count = 0;
  GNAW_REPEAT("items", 0, 5) original[count++] = DRAW_INT32("item");
  for (size_t i = 0; i < count; i++) {
    size_t index = i;
    for (; index > UNLESS_BUG(0, i / 4) && items[index - 1] > original[i]; index--)
      items[index] = items[index - 1];
    items[index] = original[i];
  }
  check_sorted_copy(items, original, count);
}

GNAW_PROPERTY(sorting_network_sorts) {
  static const uint8_t pairs[][2] = {{0, 1}, {2, 3}, {0, 2}, {1, 3}, {1, 2}};
  int32_t original[4], items[4];
  for (size_t i = 0; i < 4; i++) items[i] = original[i] = DRAW_INT32("item");
  for (size_t i = 0; i < UNLESS_BUG(5, 4); i++) {
    const int32_t a = items[pairs[i][0]], b = items[pairs[i][1]];
    items[pairs[i][0]] = a < b ? a : b;
    items[pairs[i][1]] = a < b ? b : a;
  }
  check_sorted_copy(items, original, 4);
}

GNAW_PROPERTY(binary_search_finds_the_lower_bound) {
  int32_t items[7];
  size_t count = 0;
  GNAW_REPEAT("items", 0, 7) {
    items[count] = gnaw_int32("item", count > 0 ? items[count - 1] : INT32_MIN, INT32_MAX);
    count++;
  }
  const int32_t key = DRAW_INT32("key");
  size_t low = 0, high = count;
  while (low < high) {
    const size_t middle = low + (high - low) / 2;
    if (UNLESS_BUG(items[middle] < key, items[middle] <= key))
      low = middle + 1;
    else
      high = middle;
  }
  for (size_t i = 0; i < count; i++) GNAW_CHECK_EQ(items[i] < key, i < low);
}
