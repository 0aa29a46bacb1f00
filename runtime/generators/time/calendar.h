/* The proleptic Gregorian calendar, and times as text. */
#ifndef GNAW_GENERATORS_TIME_CALENDAR_H
#define GNAW_GENERATORS_TIME_CALENDAR_H

#include "trace/trace.h"

/* In seconds. */
constexpr int32_t GNAW_MINUTE = 60;
constexpr int32_t GNAW_HOUR = 3600;
constexpr int32_t GNAW_DAY = 86400;
constexpr int64_t GNAW_MIN_TIME = -62135596800; /* 0001-01-01T00:00:00 */
constexpr int64_t GNAW_MAX_TIME = 253402300799; /* 9999-12-31T23:59:59 */

/* Days from 1970-01-01. Month 13 is the next January, and a day may lie outside its month. */
int64_t gnaw_count_epoch_days(int64_t year, int month, int day);

/* Rounds down. `divisor` is positive. */
static inline int64_t gnaw_floor_divide(int64_t value, int64_t divisor) {
  return value / divisor - (value % divisor < 0);
}

/* A date is stored as days, and the others as seconds. */
extern const struct gnaw_formatter gnaw_instant_formatter, gnaw_local_time_formatter,
    gnaw_date_formatter;

#endif
