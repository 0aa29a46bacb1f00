#include "generators/time/calendar.h"

#include "api/extension.h"

#include <stdio.h>

/* Years are counted from March here, which puts the leap day last. The cycle is 400 years. */
constexpr int64_t DAYS_IN_400_YEARS = 146097;
constexpr int64_t DAYS_FROM_MARCH_0000_TO_EPOCH = 719468;

static int64_t count_days_before_year(int64_t year) {
  return year * 365 + gnaw_floor_divide(year, 4) - gnaw_floor_divide(year, 100) +
         gnaw_floor_divide(year, 400);
}

static int count_days_before_month(int month) { return (153 * month + 2) / 5; }

int64_t gnaw_count_epoch_days(int64_t year, int month, int day) {
  return count_days_before_year(year - (month < 3)) + count_days_before_month((month + 9) % 12) +
         day - 1 - DAYS_FROM_MARCH_0000_TO_EPOCH;
}

void gnaw_fill_calendar_(int64_t seconds, gnaw_calendar *calendar) {
  int64_t days = gnaw_floor_divide(seconds, GNAW_DAY) + DAYS_FROM_MARCH_0000_TO_EPOCH;
  int64_t year = gnaw_floor_divide(days * 400, DAYS_IN_400_YEARS) + 1;
  while (count_days_before_year(year) > days) year--;
  int day = (int)(days - count_days_before_year(year)), month = (5 * day + 2) / 153;
  int second_of_day = (int)((seconds % GNAW_DAY + GNAW_DAY) % GNAW_DAY);
  *calendar = (gnaw_calendar){.year = (int)(year + (month >= 10)),
                              .month = (month + 2) % 12 + 1,
                              .day = day - count_days_before_month(month) + 1,
                              .hour = second_of_day / GNAW_HOUR,
                              .minute = second_of_day / GNAW_MINUTE % 60,
                              .second = second_of_day % GNAW_MINUTE};
}

/* Reads `separator`, unless it is NUL, and `digit_count` digits. If they are absent, it returns -1
 * and leaves `*text` unchanged. */
static int parse_time_field(const char **text, char separator, int digit_count) {
  const char *cursor = *text;
  if (separator && *cursor++ != separator) return -1;
  int value = 0;
  for (; digit_count > 0; digit_count--, cursor++) {
    if (*cursor < '0' || *cursor > '9') return -1;
    value = value * 10 + (*cursor - '0');
  }
  *text = cursor;
  return value;
}

static bool parse_time(const char *text, bool may_be_utc, int64_t *seconds) {
  int year = parse_time_field(&text, 0, 4), month = parse_time_field(&text, '-', 2);
  int day = parse_time_field(&text, '-', 2), hour = 0, minute = 0, second = 0;
  if (*text == 'T' || *text == ' ') {
    hour = parse_time_field(&text, *text, 2);
    minute = parse_time_field(&text, ':', 2);
    if (*text == ':') second = parse_time_field(&text, ':', 2);
    text += may_be_utc && *text == 'Z';
  }
  if (*text || year < 1 || month < 1 || month > 12 || day < 1 || (unsigned)hour > 23 ||
      (unsigned)minute > 59 || (unsigned)second > 59)
    return false;
  int64_t days = gnaw_count_epoch_days(year, month, day);
  *seconds = days * GNAW_DAY + hour * GNAW_HOUR + minute * GNAW_MINUTE + second;
  return day <= 28 || days < gnaw_count_epoch_days(year, month + 1, 1);
}

int64_t gnaw_time_of(const char *text) {
  int64_t seconds;
  if (!text || !parse_time(text, true, &seconds))
    gnaw_raise_usage_error("gnaw_time_of", nullptr,
                           "'%s' is not a time like 2025-03-30 or 2025-03-30T02:30:00",
                           text ? text : "(null)");
  return seconds;
}

static void format_time(int64_t seconds, const char *suffix, char text[GNAW_MAX_FORMATTED_SIZE]) {
  gnaw_calendar fields = gnaw_calendar_of(seconds);
  size_t length = (size_t)snprintf(text, GNAW_MAX_FORMATTED_SIZE, "%04d-%02d-%02d", fields.year,
                                   fields.month, fields.day);
  if (suffix)
    snprintf(text + length, GNAW_MAX_FORMATTED_SIZE - length, "T%02d:%02d:%02d%s", fields.hour,
             fields.minute, fields.second, suffix);
}

static void format_instant(uint64_t value, char text[GNAW_MAX_FORMATTED_SIZE]) {
  format_time((int64_t)value, "Z", text);
}

static void format_local_time(uint64_t value, char text[GNAW_MAX_FORMATTED_SIZE]) {
  format_time((int64_t)value, "", text);
}

static void format_date(uint64_t value, char text[GNAW_MAX_FORMATTED_SIZE]) {
  format_time((int64_t)(value * GNAW_DAY), nullptr, text);
}

static bool parse_instant(const char *text, uint64_t *value) {
  return parse_time(text, true, (int64_t *)value);
}

static bool parse_local_time(const char *text, uint64_t *value) {
  return parse_time(text, false, (int64_t *)value);
}

static bool parse_date(const char *text, uint64_t *value) {
  int64_t seconds;
  if (!parse_time(text, false, &seconds)) return false;
  *value = (uint64_t)(seconds / GNAW_DAY);
  return seconds % GNAW_DAY == 0;
}

const struct gnaw_formatter gnaw_instant_formatter = {"an instant", format_instant, parse_instant};
const struct gnaw_formatter gnaw_local_time_formatter = {"a local time", format_local_time,
                                                         parse_local_time};
const struct gnaw_formatter gnaw_date_formatter = {"a date", format_date, parse_date};
