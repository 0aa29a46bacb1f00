/* The UTC offset transitions of a time zone, from its TZif file (RFC 9636). */
#ifndef GNAW_GENERATORS_TIME_TZIF_H
#define GNAW_GENERATORS_TIME_TZIF_H

#include "base/memory.h"
#include "base/random.h"

/* Offsets are seconds ahead of UTC, and differ. */
struct gnaw_zone_transition {
  int64_t instant;
  int32_t offset_before, offset_after;
};

/* One of the two yearly transitions of a POSIX TZ string. */
struct gnaw_transition_rule {
  char form;            /* 'M' for Mmonth.week.day, 'J' for Jday, or 0 for a zero-based day */
  int month, week, day; /* week 5 is the last, and day 0 of a week is Sunday */
  int32_t local_time, offset_before;
};

struct gnaw_time_zone {
  GNAW_VECTOR(struct gnaw_zone_transition) transitions; /* ascending, in the years 1 to 9999 */
  /* After the last time that the file lists, even one that changes no offset, daylight saving time
   * starts and ends by `rules`. */
  bool has_rules;
  int64_t last_listed_instant;
  struct gnaw_transition_rule rules[2];
};

/* `zone` is zeroed, and its `transitions` are released with free whatever the result. Returns false
 * unless `file` is TZif of version 2 or later. */
[[nodiscard]] bool gnaw_parse_tzif(struct gnaw_slice file, struct gnaw_time_zone *zone);

/* Finds the first transition at or after `min`. Returns false if there is none. */
bool gnaw_find_transition(const struct gnaw_time_zone *zone, int64_t min,
                          struct gnaw_zone_transition *transition);

/* Returns false if there is no transition from `min` to `max`. */
bool gnaw_get_random_transition(const struct gnaw_time_zone *zone, struct gnaw_random *random,
                                int64_t min, int64_t max, struct gnaw_zone_transition *transition);

#endif
