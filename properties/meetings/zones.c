#include "zones.h"

#include "bugs.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { DAY = 24 * 60 * 60 };

/* The C library treats an unknown zone as UTC, so check for its file first. */
static bool set_time_zone(const char *zone) {
  char path[128], magic[4];
  const int length = snprintf(path, sizeof path, "/usr/share/zoneinfo/%s", zone);
  if (length >= (int)sizeof path || strchr(zone, '.')) return false;
  const char *current = getenv("TZ");
  if (current && strcmp(current, path) == 0) return true;
  FILE *file = fopen(path, "rb");
  if (!file) return false;
  const bool is_zone = fread(magic, sizeof magic, 1, file) == 1 && memcmp(magic, "TZif", 4) == 0;
  fclose(file);
  if (!is_zone) return false;
  setenv("TZ", path, 1);
  tzset();
  return true;
}

static bool parse_whole(const char *text, const char *format, struct tm *fields) {
  const char *rest = strptime(text, format, fields);
  return rest && !*rest;
}

static long get_utc_offset(time_t instant) {
  struct tm fields;
  return localtime_r(&instant, &fields)->tm_gmtoff;
}

const char *find_instant(const char *zone, const char *date, const char *time, int64_t *instant) {
  struct tm fields = {0};
  if (!set_time_zone(zone)) return "unknown time zone";
  if (!parse_whole(date, "%Y-%m-%d", &fields)) return "invalid date";
  if (!parse_whole(time, "%H:%M:%S", &fields) || fields.tm_sec > 59) return "invalid time";
  const int day = fields.tm_mday;
  const time_t local = timegm(&fields);
  if (fields.tm_mday != day) return "invalid date";

  const long before = get_utc_offset(local - DAY), after = get_utc_offset(local + DAY);
  const bool fits_before = get_utc_offset(local - before) == before;
  const bool fits_after = get_utc_offset(local - after) == after;
  if (!fits_before && !fits_after && !has_bug(CLOCK_GAP)) return "time is in a daylight-saving gap";
  *instant = local - (fits_after && !fits_before ? after : before);
  return NULL;
}
