#include "generators/time/tzif.h"

#include "generators/time/calendar.h"
#include "gnaw.h"

#include <string.h>

constexpr size_t TZIF_HEADER_SIZE = 44;
constexpr size_t TZIF_COUNTS_OFFSET = 20;
constexpr size_t TZIF_TYPE_SIZE = 6;
constexpr int32_t MAX_UTC_OFFSET = 26 * GNAW_HOUR;

enum tzif_count { TZIF_UT_FLAGS, TZIF_STD_FLAGS, TZIF_LEAPS, TZIF_TIMES, TZIF_TYPES, TZIF_NAMES };

static uint64_t get_tzif_count(const uint8_t *header, enum tzif_count count) {
  return __builtin_bswap32(gnaw_load32(header + TZIF_COUNTS_OFFSET + 4 * count));
}

/* Returns the size of a header and its data block, or 0 if they are invalid. */
static size_t measure_tzif_block(struct gnaw_slice block, uint64_t time_size) {
  const uint8_t *header = block.data;
  if (block.size < TZIF_HEADER_SIZE || !gnaw_are_bytes_equal(header, "TZif", 4)) return 0;
  uint64_t size = TZIF_HEADER_SIZE + get_tzif_count(header, TZIF_TIMES) * (time_size + 1) +
                  get_tzif_count(header, TZIF_TYPES) * TZIF_TYPE_SIZE +
                  get_tzif_count(header, TZIF_NAMES) +
                  get_tzif_count(header, TZIF_LEAPS) * (time_size + 4) +
                  get_tzif_count(header, TZIF_STD_FLAGS) + get_tzif_count(header, TZIF_UT_FLAGS);
  return size <= block.size && get_tzif_count(header, TZIF_TYPES) > 0 ? (size_t)size : 0;
}

static int32_t get_type_offset(const uint8_t *types, size_t index) {
  return (int32_t)__builtin_bswap32(gnaw_load32(types + index * TZIF_TYPE_SIZE));
}

static bool is_valid_offset(int32_t offset) {
  return offset >= -MAX_UTC_OFFSET && offset <= MAX_UTC_OFFSET;
}

static bool parse_listed_transitions(const uint8_t *header, struct gnaw_time_zone *zone,
                                     int32_t *last_offset) {
  size_t count = (size_t)get_tzif_count(header, TZIF_TIMES);
  const uint8_t *times = header + TZIF_HEADER_SIZE, *type_indices = times + 8 * count;
  const uint8_t *types = type_indices + count;
  int32_t offset = get_type_offset(types, 0);
  zone->last_listed_instant = INT64_MIN;
  for (size_t i = 0; i < count; i++) {
    if (type_indices[i] >= get_tzif_count(header, TZIF_TYPES)) return false;
    struct gnaw_zone_transition transition = {
        (int64_t)__builtin_bswap64(gnaw_load64(times + 8 * i)), offset,
        get_type_offset(types, type_indices[i])};
    if ((i > 0 && transition.instant <= zone->last_listed_instant) || !is_valid_offset(offset) ||
        !is_valid_offset(transition.offset_after))
      return false;
    if (transition.offset_after != offset && transition.instant >= GNAW_MIN_TIME &&
        transition.instant <= GNAW_MAX_TIME)
      GNAW_PUSH(&zone->transitions, transition);
    offset = transition.offset_after;
    zone->last_listed_instant = transition.instant;
  }
  *last_offset = offset;
  return true;
}

/* The footer is a POSIX TZ string, such as CET-1CEST,M3.5.0,M10.5.0/3. */

static bool accept_footer_character(const char **cursor, char character) {
  bool is_present = **cursor == character;
  *cursor += is_present;
  return is_present;
}

static int parse_footer_number(const char **cursor) {
  int value = 0;
  for (; **cursor >= '0' && **cursor <= '9' && value < 100; ++*cursor)
    value = value * 10 + (**cursor - '0');
  return value;
}

static int32_t parse_footer_time(const char **cursor) {
  int sign = accept_footer_character(cursor, '-') ? -1 : 1;
  accept_footer_character(cursor, '+');
  int32_t seconds = parse_footer_number(cursor) * GNAW_HOUR;
  if (accept_footer_character(cursor, ':')) seconds += parse_footer_number(cursor) * GNAW_MINUTE;
  if (accept_footer_character(cursor, ':')) seconds += parse_footer_number(cursor);
  return sign * seconds;
}

static void skip_abbreviation(const char **cursor) {
  *cursor += strcspn(*cursor, **cursor == '<' ? ">" : "+-,0123456789");
  accept_footer_character(cursor, '>');
}

static bool parse_transition_rule(const char **cursor, struct gnaw_transition_rule *rule) {
  if (!accept_footer_character(cursor, ',')) return false;
  if (**cursor == 'M' || **cursor == 'J') rule->form = *(*cursor)++;
  if (rule->form == 'M') {
    rule->month = parse_footer_number(cursor);
    if (accept_footer_character(cursor, '.')) rule->week = parse_footer_number(cursor);
    if (!accept_footer_character(cursor, '.') || rule->month < 1 || rule->month > 12 ||
        rule->week < 1 || rule->week > 5)
      return false;
  }
  rule->day = parse_footer_number(cursor);
  rule->local_time =
      accept_footer_character(cursor, '/') ? parse_footer_time(cursor) : 2 * GNAW_HOUR;
  return is_valid_offset(rule->offset_before);
}

static bool parse_footer(struct gnaw_slice footer, struct gnaw_transition_rule rules[2]) {
  char text[128] = {};
  memcpy(text, footer.data, GNAW_MIN(footer.size, sizeof text - 1));
  const char *cursor = text;
  accept_footer_character(&cursor, '\n');
  skip_abbreviation(&cursor);
  rules[0].offset_before = -parse_footer_time(&cursor);
  skip_abbreviation(&cursor);
  rules[1].offset_before =
      *cursor == ',' ? rules[0].offset_before + GNAW_HOUR : -parse_footer_time(&cursor);
  return parse_transition_rule(&cursor, &rules[0]) && parse_transition_rule(&cursor, &rules[1]) &&
         rules[0].offset_before != rules[1].offset_before;
}

static int64_t get_rule_instant(const struct gnaw_transition_rule *rule, int64_t year) {
  constexpr int EPOCH_WEEKDAY = 4;
  constexpr int JULIAN_MARCH_1 = 60;
  int64_t day;
  if (rule->form == 'M') {
    day = gnaw_count_epoch_days(year, rule->month, 1);
    day += ((rule->day - EPOCH_WEEKDAY - day) % 7 + 7) % 7 + 7 * (rule->week - 1);
    if (day >= gnaw_count_epoch_days(year, rule->month + 1, 1)) day -= 7;
  } else if (rule->form == 'J' && rule->day >= JULIAN_MARCH_1) {
    day = gnaw_count_epoch_days(year, 3, rule->day - JULIAN_MARCH_1 + 1);
  } else {
    day = gnaw_count_epoch_days(year, 1, rule->day + (rule->form != 'J'));
  }
  return day * GNAW_DAY + rule->local_time - rule->offset_before;
}

static bool find_rule_transition(const struct gnaw_time_zone *zone, int64_t min,
                                 struct gnaw_zone_transition *transition) {
  if (!zone->has_rules || zone->last_listed_instant >= GNAW_MAX_TIME) return false;
  min = GNAW_MAX(min, zone->last_listed_instant + 1);
  transition->instant = INT64_MAX;
  int64_t year = gnaw_calendar_of(min).year;
  for (size_t i = 0; i < 6; i++) {
    const struct gnaw_transition_rule *rule = &zone->rules[i % 2];
    int64_t instant = get_rule_instant(rule, year - 1 + (int64_t)i / 2);
    if (instant >= min && instant < transition->instant)
      *transition = (struct gnaw_zone_transition){instant, rule->offset_before,
                                                  zone->rules[1 - i % 2].offset_before};
  }
  return transition->instant <= GNAW_MAX_TIME;
}

/* The footer applies from the last listed time on, even where that time's type disagrees with it,
 * as it does in the slim America/Ojinaga of some versions of zic. */
static void apply_footer_to_last_time(struct gnaw_time_zone *zone, int32_t listed_offset) {
  struct gnaw_zone_transition next,
      last = {zone->last_listed_instant, listed_offset, listed_offset};
  if (last.instant < GNAW_MIN_TIME || !find_rule_transition(zone, last.instant, &next)) return;
  size_t count = zone->transitions.count;
  if (count > 0 && zone->transitions.items[count - 1].instant == last.instant)
    last = zone->transitions.items[--zone->transitions.count];
  last.offset_after = next.offset_before;
  if (last.offset_after != last.offset_before) GNAW_PUSH(&zone->transitions, last);
}

bool gnaw_parse_tzif(struct gnaw_slice file, struct gnaw_time_zone *zone) {
  size_t version_1_size = measure_tzif_block(file, 4);
  if (version_1_size == 0) return false;
  struct gnaw_slice block = {file.data + version_1_size, file.size - version_1_size};
  size_t block_size = measure_tzif_block(block, 8);
  int32_t last_offset;
  if (block_size == 0 || !parse_listed_transitions(block.data, zone, &last_offset)) return false;
  /* Daylight saving time that ends just as it starts again is permanent. */
  zone->has_rules =
      parse_footer((struct gnaw_slice){block.data + block_size, block.size - block_size},
                   zone->rules) &&
      get_rule_instant(&zone->rules[1], 2001) != get_rule_instant(&zone->rules[0], 2002);
  apply_footer_to_last_time(zone, last_offset);
  return true;
}

static size_t count_transitions_before(const struct gnaw_time_zone *zone, int64_t instant) {
  const struct gnaw_zone_transition *transitions = zone->transitions.items;
  size_t low = 0, count = zone->transitions.count;
  if (count == 0 || transitions[count - 1].instant < instant) return count;
  /* A branchless binary search. */
  for (size_t half; (half = count / 2) > 0; count -= half)
    low += half & -(size_t)(transitions[low + half - 1].instant < instant);
  return low;
}

bool gnaw_find_transition(const struct gnaw_time_zone *zone, int64_t min,
                          struct gnaw_zone_transition *transition) {
  size_t index = count_transitions_before(zone, min);
  if (index < zone->transitions.count) {
    *transition = zone->transitions.items[index];
    return true;
  }
  return find_rule_transition(zone, min, transition);
}

bool gnaw_get_random_transition(const struct gnaw_time_zone *zone, struct gnaw_random *random,
                                int64_t min, int64_t max, struct gnaw_zone_transition *transition) {
  size_t first = count_transitions_before(zone, min), end = count_transitions_before(zone, max + 1);
  if (zone->has_rules && max > zone->last_listed_instant &&
      (first >= end || gnaw_one_in(random, 3))) {
    int64_t start = GNAW_MAX(min, zone->last_listed_instant + 1);
    int64_t time = start + (int64_t)gnaw_get_random_below(random, (uint64_t)(max - start) + 1);
    if ((gnaw_find_transition(zone, time, transition) && transition->instant <= max) ||
        (gnaw_find_transition(zone, start, transition) && transition->instant <= max))
      return true;
  }
  if (first >= end) return false;
  *transition = zone->transitions.items[first + gnaw_get_random_below(random, end - first)];
  return true;
}
