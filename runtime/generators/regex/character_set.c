#include "generators/regex/character_set.h"

#include "base/utf8.h"
#include "generators/regex/unicode_data.h"

#include <stdlib.h>
#include <string.h>

void gnaw_add_range(gnaw_range_list *ranges, uint32_t first, uint32_t last) {
  GNAW_PUSH(ranges, (struct gnaw_code_point_range){first, last});
}

static int compare_range_starts(const void *a, const void *b) {
  return (int)((const struct gnaw_code_point_range *)a)->first -
         (int)((const struct gnaw_code_point_range *)b)->first;
}

void gnaw_invert_ranges(gnaw_range_list *ranges, size_t start) {
  gnaw_add_range(ranges, 0, 0);
  gnaw_add_range(ranges, 0xd800, 0xdfff);
  gnaw_add_range(ranges, GNAW_MAX_CODE_POINT + 1, GNAW_MAX_CODE_POINT + 1);
  size_t end = ranges->count;
  qsort(ranges->items + start, end - start, sizeof *ranges->items, compare_range_starts);
  ranges->count = start;
  uint32_t next = 0;
  for (size_t i = start; i < end; i++) {
    struct gnaw_code_point_range range = ranges->items[i];
    if (range.first > next) gnaw_add_range(ranges, next, range.first - 1);
    next = GNAW_MAX(next, range.last + 1);
  }
}

/* Maps those of `count` code points, `stride` apart from `source`, that lie in `range`. */
static void add_mapped_run(gnaw_range_list *ranges, struct gnaw_code_point_range range,
                           uint32_t source, uint32_t target, uint32_t count, uint32_t stride) {
  for (uint32_t offset = 0; offset < count * stride && source + offset <= range.last;
       offset += stride)
    if (source + offset >= range.first) gnaw_add_range(ranges, target + offset, target + offset);
}

void gnaw_add_case_variants(gnaw_range_list *ranges, size_t start) {
  for (size_t i = start, end = ranges->count; i < end; i++) {
    for (size_t j = 0; j < GNAW_ARRAY_LENGTH(gnaw_case_runs); j++) {
      struct gnaw_case_run run = gnaw_case_runs[j];
      add_mapped_run(ranges, ranges->items[i], run.upper, run.lower, run.count, run.stride);
      add_mapped_run(ranges, ranges->items[i], run.lower, run.upper, run.count, run.stride);
    }
  }
}

bool gnaw_add_posix_class(gnaw_range_list *ranges, const char *name, size_t size) {
  static const struct {
    const char *name, *bounds; /* the first and last character of each range */
  } classes[] = {{"digit", "09"},       {"word", "09AZ__az"},      {"space", "\t\r  "},
                 {"alpha", "AZaz"},     {"alnum", "09AZaz"},       {"upper", "AZ"},
                 {"lower", "az"},       {"xdigit", "09AFaf"},      {"blank", "\t\t  "},
                 {"punct", "!/:@[`{~"}, {"graph", "!~"},           {"print", " ~"},
                 {"ascii", "\1\177"},   {"cntrl", "\1\37\177\177"}};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(classes); i++) {
    if (strlen(classes[i].name) != size || !gnaw_are_bytes_equal(classes[i].name, name, size))
      continue;
    for (const char *bound = classes[i].bounds; *bound; bound += 2)
      gnaw_add_range(ranges, (uint8_t)bound[0], (uint8_t)bound[1]);
    return true;
  }
  return false;
}

/* Reads a number in base 26, most significant digit first. Only the last digit is upper case. */
static uint32_t decode_range_delta(const char **cursor) {
  uint32_t delta = 0;
  for (; **cursor >= 'a'; ++*cursor) delta = (delta + (uint32_t)(**cursor - 'a')) * 26;
  return delta + (uint32_t)(*(*cursor)++ - 'A');
}

static bool contains_name(const char *names, const char *name, size_t size) {
  for (size_t length; *names; names += length + (names[length] == ' ')) {
    length = strcspn(names, " ");
    if (length == size && gnaw_are_bytes_equal(names, name, size)) return true;
  }
  return false;
}

static bool add_normalized_property(gnaw_range_list *ranges, const char *name, size_t size) {
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(gnaw_unicode_properties); i++) {
    if (!contains_name(gnaw_unicode_properties[i].names, name, size)) continue;
    uint32_t end = 0;
    for (const char *cursor = gnaw_unicode_properties[i].deltas; *cursor;) {
      uint32_t first = end + decode_range_delta(&cursor);
      end = first + decode_range_delta(&cursor);
      gnaw_add_range(ranges, first, end - 1);
    }
    return true;
  }
  return gnaw_add_posix_class(ranges, name, size);
}

bool gnaw_add_unicode_property(gnaw_range_list *ranges, const char *name, size_t size) {
  char text[48] = {};
  size_t length = 0;
  if (size > sizeof text) return false;
  for (size_t i = 0; i < size; i++) {
    if (name[i] == '=' && contains_name("gc generalcategory sc script", text, length))
      length = 0;
    else if (!strchr(" -_", name[i]))
      text[length++] = (char)(name[i] >= 'A' && name[i] <= 'Z' ? name[i] | 0x20 : name[i]);
  }
  return add_normalized_property(ranges, text, length) ||
         (length > 2 && text[0] == 'i' && text[1] == 's' &&
          add_normalized_property(ranges, text + 2, length - 2));
}

size_t gnaw_find_range(const struct gnaw_code_point_range *ranges, size_t count,
                       uint32_t code_point) {
  size_t low = 0;
  for (size_t half; (half = count / 2) > 0; count -= half)
    if (ranges[low + half].first <= code_point) low += half;
  return low;
}
