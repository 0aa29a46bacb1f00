/* Counts over a run: cases by label, discards by source line, and cases by state machine action. */
#ifndef GNAW_API_STATISTICS_H
#define GNAW_API_STATISTICS_H

#include "base/hash_map.h"
#include "base/memory.h"

constexpr int GNAW_MAX_COUNTERS = 1024;
constexpr int GNAW_COUNTER_TEXT_SIZE = 200;

enum gnaw_counter_kind {
  GNAW_COUNTER_LABEL,   /* passing cases that had the label */
  GNAW_COUNTER_DISCARD, /* cases discarded at `location` by the condition in `text` */
  GNAW_COUNTER_ACTION,  /* passing cases in which a state machine's action ran; may be 0 */
};

struct gnaw_counter {
  uint64_t key, count, last_case;
  double required_percent;     /* 0 unless GNAW_COVER requires a share of the cases */
  const char *missing_message; /* a literal: why a long search with count 0 is inconclusive */
  enum gnaw_counter_kind kind;
  char text[GNAW_COUNTER_TEXT_SIZE], location[GNAW_COUNTER_TEXT_SIZE];
};

/* Empty when zeroed. */
struct gnaw_statistics {
  uint64_t cases, passed, discarded;
  uint64_t overrun; /* discarded cases that exceeded a size limit, which is slow to reach */
  uint32_t count, marked_count;
  bool overflowed;
  uint16_t marked[GNAW_MAX_COUNTERS]; /* indices of the counters that the current case marked */
  struct gnaw_hash_slot slots[2 * GNAW_MAX_COUNTERS];
  struct gnaw_counter counters[GNAW_MAX_COUNTERS];
};

/* Adds the counter if it is new. `location` is part of the key only for discards. Returns nullptr
 * when the table is full. */
struct gnaw_counter *gnaw_find_counter(struct gnaw_statistics *statistics,
                                       enum gnaw_counter_kind kind, const char *text,
                                       const char *location);

/* Counts the current case once in `counter`, if the case goes on to pass. */
void gnaw_mark_counter(struct gnaw_statistics *statistics, struct gnaw_counter *counter);

static inline void gnaw_count_case(struct gnaw_statistics *statistics) {
  statistics->cases++;
  statistics->marked_count = 0;
}

static inline void gnaw_count_pass(struct gnaw_statistics *statistics) {
  for (uint32_t i = 0; i < statistics->marked_count; i++)
    statistics->counters[statistics->marked[i]].count++;
  statistics->passed++;
}

void gnaw_count_discard(struct gnaw_statistics *statistics, const char *location,
                        const char *condition);
void gnaw_clear_statistics(struct gnaw_statistics *statistics);

#endif
