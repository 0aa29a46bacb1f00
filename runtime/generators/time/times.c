/* Instants, dates and local times, and their distribution. */
#include "api/extension.h"
#include "generators/time/calendar.h"
#include "generators/time/zones.h"

#include <inttypes.h>

struct time_distribution {
  const struct gnaw_time_zone *zone; /* nullptr for any */
  int32_t unit;                      /* the seconds in one step of the draw */
  bool is_local;
};

static int64_t get_random_time(struct gnaw_random *random, int64_t min, int64_t max) {
  return min + (int64_t)gnaw_get_random_below(random, (uint64_t)(max - min) + 1);
}

/* Returns the first or last second of [start, end), one just outside it, any in it, or one from
 * which adding some minutes, hours or a day crosses it. */
static int64_t sample_near_interval(struct gnaw_random *random, int64_t start, int64_t end) {
  switch (gnaw_get_random_below(random, 6)) {
  case 0: return start - (int64_t)gnaw_get_random_below(random, 2);
  case 1: return end - (int64_t)gnaw_get_random_below(random, 2);
  case 2:
    return start - get_random_time(random, 1, gnaw_one_in(random, 2) ? 120 : 25 * 60) * GNAW_MINUTE;
  case 3: return start + get_random_time(random, 0, (end - start - 1) / GNAW_MINUTE) * GNAW_MINUTE;
  default: return get_random_time(random, start, end - 1);
  }
}

/* Leaves `time` unchanged if the zone has no transition in the range. */
static void sample_near_transition(const struct time_distribution *distribution,
                                   struct gnaw_random *random, int64_t min, int64_t max,
                                   int64_t *time) {
  const struct gnaw_time_zone *zone =
      distribution->zone ? distribution->zone : gnaw_get_random_zone(random);
  struct gnaw_zone_transition transition;
  if (!zone ||
      !gnaw_get_random_transition(zone, random, min - GNAW_DAY, max + GNAW_DAY, &transition))
    return;
  int64_t low = GNAW_MIN(transition.offset_before, transition.offset_after),
          high = GNAW_MAX(transition.offset_before, transition.offset_after);
  int64_t start = transition.instant + low;
  if (!distribution->is_local)
    start = transition.instant - (gnaw_one_in(random, 2) ? high - low : 0);
  *time = sample_near_interval(random, start, start + high - low);
}

/* The times at which counters of seconds start, change sign or overflow. */
static const int64_t time_limits[] = {
    0,
    INT64_C(1) << 31,
    -(INT64_C(1) << 31),
    INT64_C(1) << 32,
    (INT64_C(1) << 32) - INT64_C(2208988800), /* NTP */
    INT64_MAX / 1000000000 + 1,               /* nanoseconds */
    1000000000,
};

static int64_t sample_calendar_boundary(struct gnaw_random *random, int64_t min, int64_t max) {
  constexpr int64_t MEAN_YEAR_SECONDS = 31556952;
  int64_t year = 1 + (get_random_time(random, min, max) - GNAW_MIN_TIME) / MEAN_YEAR_SECONDS;
  int month = 3; /* the result is near the last day of the month before this one */
  switch (gnaw_get_random_below(random, 6)) {
  case 0: {
    int64_t limit = time_limits[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(time_limits))];
    return sample_near_interval(random, limit, limit + GNAW_DAY);
  }
  case 1: return min < 0 ? get_random_time(random, min, GNAW_MIN(max, -1)) : max;
  case 2: year = (year + 2) / 4 * 4; break;
  case 3: year = (year + 50) / 100 * 100; break;
  case 4: month = 13; break;
  default: month = 2 + (int)gnaw_get_random_below(random, 12); break;
  }
  int64_t day = gnaw_count_epoch_days(year, month, 0);
  return sample_near_interval(random, day * GNAW_DAY, (day + 1) * GNAW_DAY);
}

static bool sample_interesting_time(const void *parameters, struct gnaw_random *random,
                                    const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  const struct time_distribution *distribution = parameters;
  int64_t min = (int64_t)draw->min * distribution->unit,
          max = ((int64_t)draw->max + 1) * distribution->unit - 1;
  uint64_t strategy = gnaw_get_random_below(random, 8);
  /* The default distribution puts several times of one case close together. */
  if (strategy < 2) return false;
  int64_t time = min - 1;
  if (strategy == 7 || (strategy == 6 && distribution->zone))
    sample_near_transition(distribution, random, min, max, &time);
  else if (strategy == 4 || strategy == 5)
    time = sample_calendar_boundary(random, min, max);
  if (time < min || time > max) time = get_random_time(random, min, max);
  sample->number = (uint64_t)(distribution->unit == 1 ? time : gnaw_floor_divide(time, GNAW_DAY));
  return true;
}

/* Inline, so that the unit is a constant to divide by. */
[[gnu::always_inline]] static inline int64_t draw_time(const char *location, const char *name,
                                                       int64_t min, int64_t max,
                                                       const struct gnaw_formatter *formatter,
                                                       struct time_distribution distribution) {
  if (min < GNAW_MIN_TIME || min > GNAW_MAX_TIME || max < GNAW_MIN_TIME || max > GNAW_MAX_TIME)
    gnaw_raise_usage_error(location, name,
                           "the bounds %" PRId64 " and %" PRId64 " are not in the years 1 to 9999",
                           min, max);
  int64_t first = -gnaw_floor_divide(-min, distribution.unit),
          last = gnaw_floor_divide(max, distribution.unit);
  if (first > last) {
    char from[GNAW_MAX_FORMATTED_SIZE], to[GNAW_MAX_FORMATTED_SIZE];
    gnaw_local_time_formatter.format((uint64_t)min, from);
    gnaw_local_time_formatter.format((uint64_t)max, to);
    gnaw_raise_usage_error(location, name, "from min %s to max %s there is not %s", from, to,
                           formatter->description);
  }
  return distribution.unit * (int64_t)gnaw_draw_number(&(struct gnaw_constraints){
                                 .location = location,
                                 .name = name,
                                 .kind = GNAW_INT,
                                 .min = (uint64_t)first,
                                 .max = (uint64_t)last,
                                 .formatter = formatter,
                                 .sample = sample_interesting_time,
                                 .sample_parameters = &distribution,
                                 .sample_parameters_size = sizeof distribution});
}

int64_t gnaw_instant_(const char *location, const char *name, int64_t min, int64_t max) {
  return draw_time(location, name, min, max, &gnaw_instant_formatter,
                   (struct time_distribution){gnaw_get_current_zone(), 1, false});
}

int64_t gnaw_date_(const char *location, const char *name, int64_t min, int64_t max) {
  return draw_time(location, name, min, max, &gnaw_date_formatter,
                   (struct time_distribution){gnaw_get_current_zone(), GNAW_DAY, true});
}

int64_t gnaw_local_time_(const char *location, const char *name, const char *zone, int64_t min,
                         int64_t max) {
  return draw_time(location, name, min, max, &gnaw_local_time_formatter,
                   (struct time_distribution){
                       zone ? gnaw_require_zone(location, name, zone) : nullptr, 1, true});
}
