
/* Rounds toward negative infinity. */
static long long repro_divide(long long dividend, long long divisor) {
  return dividend / divisor - (dividend % divisor < 0);
}

/* Returns the days from 1970-01-01 to the first day of `month`, which is from 1 to 13. */
static long long repro_count_days(long long year, int month) {
  year -= month < 3;
  return year * 365 + repro_divide(year, 4) - repro_divide(year, 100) + repro_divide(year, 400) +
         (153 * ((month + 9) % 12) + 2) / 5 - 719468;
}

static __INT64_TYPE__ gnaw_time_of(const char *text) {
  int year = 0, month = 1, day = 1, hour = 0, minute = 0, second = 0;
  libc_sscanf(text, "%d-%d-%d%*c%d:%d:%d", &year, &month, &day, &hour, &minute, &second);
  return (repro_count_days(year, month) + day - 1) * 86400 + hour * 3600 + minute * 60 + second;
}

typedef struct gnaw_calendar {
  int year, month, day, hour, minute, second;
} gnaw_calendar;

static gnaw_calendar gnaw_calendar_of(long long time) {
  const long long days = repro_divide(time, 86400);
  const int seconds = (int)(time - days * 86400);
  gnaw_calendar fields = {(int)repro_divide(days * 400, 146097) + 1971,
                          12,
                          0,
                          seconds / 3600,
                          seconds / 60 % 60,
                          seconds % 60};
  while (repro_count_days(fields.year, 1) > days) fields.year--;
  while (repro_count_days(fields.year, fields.month) > days) fields.month--;
  fields.day = (int)(days - repro_count_days(fields.year, fields.month)) + 1;
  return fields;
}

#define gnaw_instant(name, min, max) ((int64_t)repro_int(name, min, max))
#define gnaw_local_time(name, zone, min, max) ((void)(zone), (int64_t)repro_int(name, min, max))
#define gnaw_date(name, min, max) /* recorded in days */ \
  ((int64_t)repro_int(name, -repro_divide(-(min), 86400), repro_divide(max, 86400)) * 86400)
#define GNAW_ZONE(name, ...)                                \
  __extension__({                                           \
    static const char *const repro_zones[] = {__VA_ARGS__}; \
    repro_zones[REPRO_CHOOSE(name, repro_zones)];           \
  })

static const char *gnaw_any_zone(const char *name) {
  const struct repro_value *value = repro_take(name);
  return value && value->text ? value->text : "UTC";
}

static char *repro_copy_text(const char *text) {
  return text ? (char *)repro_copy(text, __builtin_strlen(text) + 1) : NULL;
}

/* NULL removes the variable. */
static void repro_set_zone(void *zone) {
  zone ? libc_setenv("TZ", (const char *)zone, 1) : libc_unsetenv("TZ");
  libc_tzset();
}

static void gnaw_use_zone(const char *zone) {
  GNAW_DEFER(repro_set_zone, repro_copy_text(libc_getenv("TZ")));
  repro_set_zone((void *)zone);
}
