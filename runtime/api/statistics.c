#include "api/statistics.h"

#include <string.h>

/* strlen, without the cost of a sanitizer's interceptor in every case. */
static size_t measure_text(const volatile char *text) {
  size_t size = 0;
  while (text[size]) size++;
  return size;
}

static uint64_t hash_counter_text(const char *text) {
  return gnaw_hash_bytes(text, measure_text(text));
}

/* Truncates `text` to fit. A path keeps its end, which has the file name and line. */
static void copy_counter_text(char to[GNAW_COUNTER_TEXT_SIZE], const char *text, bool keep_end) {
  size_t size = measure_text(text);
  size_t copied_size = GNAW_MIN(size, GNAW_COUNTER_TEXT_SIZE - 1);
  memcpy(to, keep_end ? text + size - copied_size : text, copied_size);
  to[copied_size] = '\0';
}

static struct gnaw_counter *intern_counter(struct gnaw_statistics *statistics, uint64_t key,
                                           enum gnaw_counter_kind kind, const char *text,
                                           const char *location) {
  struct gnaw_hash_slot *slot =
      gnaw_find_hash_slot(statistics->slots, GNAW_ARRAY_LENGTH(statistics->slots), key);
  if (slot->value) return &statistics->counters[slot->value - 1];
  /* Labels made from drawn values must leave capacity for the counters that decide the status. */
  if (statistics->count >= (*location ? GNAW_MAX_COUNTERS : GNAW_MAX_COUNTERS / 2)) {
    statistics->overflowed = true;
    return nullptr;
  }
  struct gnaw_counter *counter = &statistics->counters[statistics->count];
  *counter = (struct gnaw_counter){.key = key, .kind = kind};
  copy_counter_text(counter->text, text, false);
  copy_counter_text(counter->location, location, true);
  *slot = (struct gnaw_hash_slot){.key = key, .value = ++statistics->count};
  return counter;
}

struct gnaw_counter *gnaw_find_counter(struct gnaw_statistics *statistics,
                                       enum gnaw_counter_kind kind, const char *text,
                                       const char *location) {
  uint64_t key = hash_counter_text(text) + kind;
  if (kind == GNAW_COUNTER_DISCARD) key = key * 3 + hash_counter_text(location);
  return intern_counter(statistics, key, kind, text, location);
}

void gnaw_mark_counter(struct gnaw_statistics *statistics, struct gnaw_counter *counter) {
  if (!counter || counter->last_case == statistics->cases) return;
  counter->last_case = statistics->cases;
  statistics->marked[statistics->marked_count++] = (uint16_t)(counter - statistics->counters);
}

void gnaw_count_discard(struct gnaw_statistics *statistics, const char *location,
                        const char *condition) {
  statistics->discarded++;
  struct gnaw_counter *counter =
      gnaw_find_counter(statistics, GNAW_COUNTER_DISCARD, condition, location);
  if (counter) counter->count++;
}

void gnaw_clear_statistics(struct gnaw_statistics *statistics) {
  /* Untouched pages of the table stay unmapped. */
  memset(statistics, 0,
         statistics->count ? offsetof(struct gnaw_statistics, counters)
                           : offsetof(struct gnaw_statistics, marked));
}
