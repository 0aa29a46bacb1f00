/* The postconditions of each generator, checked against libc or plain code. All of these pass. */
#define _GNU_SOURCE
#include <gnaw.h>
#include <locale.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void use_utf8(void) { setlocale(LC_CTYPE, "C.UTF-8"); }

static char *concatenate(const char *a, const char *b, const char *c) {
  char *text = gnaw_alloc(strlen(a) + strlen(b) + strlen(c) + 1);
  stpcpy(stpcpy(stpcpy(text, a), b), c);
  return text;
}

static const char *draw_pattern(size_t *budget) {
  static const char *const atoms[] = {"a",     "b",   ".", "[a-c]",       "[^a]",
                                      "[]x-]", "\\.", "é", "[[:digit:]_]"};
  static const char *const counts[] = {")*", ")+", ")?", "){2}", "){0,2}", "){2,}"};
  GNAW_GROUP("pattern");
  if (!gnaw_recurse("compound", budget)) return atoms[gnaw_pick("atom", atoms, 9)];
  size_t form = GNAW_CHOICE("form", "sequence", "either", "repeat");
  const char *first = draw_pattern(budget);
  if (form == 2) return concatenate("(", first, counts[gnaw_pick("count", counts, 6)]);
  const char *second = draw_pattern(budget);
  return form == 0 ? concatenate(first, second, "")
                   : concatenate(concatenate("(", first, "|"), second, ")");
}

GNAW_PROPERTY(regex_agrees_with_libc, .cases = 300, .setup = use_utf8) {
  const char *pattern = draw_pattern(&(size_t){4});
  regex_t *compiled = gnaw_alloc(sizeof *compiled);
  GNAW_CHECK_EQ(regcomp(compiled, concatenate("^(", pattern, ")$"), REG_EXTENDED | REG_NOSUB), 0);
  GNAW_DEFER(regfree, compiled);
  for (int i = 0; i < 5; i++) {
    const char *text = gnaw_regex("text", pattern);
    GNAW_CHECK_UTF8(text, strlen(text));
    if (strlen(text) < 200) GNAW_CHECK_EQ(regexec(compiled, text, 0, NULL, 0), 0);
  }
}

GNAW_PROPERTY(bad_utf8_is_bad, .cases = 3000, .setup = use_utf8) {
  size_t max = gnaw_size("max", 1, 12);
  const char *text = gnaw_bad_utf8("text", max);
  GNAW_CHECK_LE(strlen(text), max);
  wchar_t wide[13];
  size_t count = mbstowcs(wide, text, 13);
  bool is_bad = count == (size_t)-1;
  for (size_t i = 0; !is_bad && i < count; i++) is_bad = wide[i] > 0x10ffff;
  GNAW_CHECK(is_bad);
}

GNAW_PROPERTY(near_misses_differ, .cases = 3000) {
  const char *string = gnaw_string("string", 0, 6, "aab");
  const char *miss = gnaw_near_string("miss", string, "aab");
  GNAW_CHECK_NE(miss, string);
  GNAW_CHECK_EQ(strspn(miss, "ab"), strlen(miss));
  const char *text = gnaw_text("text", 0, 6), *other = gnaw_near_text("other", text);
  GNAW_CHECK_NE(other, text);
  GNAW_CHECK_UTF8(other, strlen(other));
  gnaw_buffer bytes = gnaw_bytes("bytes", 0, 6);
  gnaw_buffer near = gnaw_near_bytes("near", bytes.data, bytes.size);
  GNAW_CHECK(near.size != bytes.size || memcmp(near.data, bytes.data, near.size) != 0);
}

GNAW_PROPERTY(collections_meet_their_bounds, .cases = 2000) {
  size_t count = gnaw_size("count", 0, 40), min = gnaw_size("min", 0, count);
  gnaw_indices subset = gnaw_subset("subset", count, min, min + 5);
  GNAW_CHECK(subset.count >= min && subset.count <= min + 5);
  for (size_t i = 0; i < subset.count; i++)
    GNAW_CHECK_LT(subset.items[i], i + 1 < subset.count ? subset.items[i + 1] : count);
  gnaw_indices order = gnaw_permutation("order", count);
  uint64_t seen = 0;
  for (size_t i = 0; i < order.count; i++) seen += UINT64_C(1) << order.items[i];
  GNAW_CHECK_EQ(seen, (UINT64_C(1) << count) - 1);
}

GNAW_PROPERTY(chunks_make_the_whole, .cases = 2000) {
  gnaw_buffer whole = gnaw_bytes("whole", 0, 60);
  uint8_t joined[60];
  size_t size = 0;
  GNAW_CHUNKS("cuts", outer, whole.data, whole.size) {
    GNAW_CHUNKS("cuts", chunk, outer.data, outer.size) {
      GNAW_CHECK(chunk.size > 0 && size + chunk.size <= whole.size);
      memcpy(joined + size, chunk.data, chunk.size);
      size += chunk.size;
    }
  }
  GNAW_CHECK_MEM(joined, size, whole.data, whole.size);
}

static size_t count_branches(size_t *budget) {
  GNAW_GROUP("node");
  size_t count = gnaw_recurse("branch", budget);
  for (int child = 0, children = count ? 3 : 0; child < children; child++)
    count += count_branches(budget);
  return count;
}

GNAW_PROPERTY(budget_bounds_the_size, .cases = 500) {
  size_t budget = 1000, count = count_branches(&budget);
  GNAW_CHECK_EQ(count + budget, 1000);
  GNAW_COVER("large", 10, count > 20);
}

GNAW_PROPERTY(calendar_agrees_with_libc, .cases = 5000) {
  time_t instant =
      gnaw_instant("at", gnaw_time_of("0001-01-01"), gnaw_time_of("9999-12-31T23:59:59Z"));
  gnaw_calendar at = gnaw_calendar_of(instant);
  char actual[80], expected[80];
  snprintf(actual, sizeof actual, "%04d-%02d-%02dT%02d:%02d:%02d", at.year, at.month, at.day,
           at.hour, at.minute, at.second);
  strftime(expected, sizeof expected, "%4Y-%m-%dT%T", gmtime(&instant));
  GNAW_CHECK_EQ(actual, expected);
  GNAW_CHECK_EQ(gnaw_time_of(actual), instant);
}

GNAW_PROPERTY(zone_lasts_one_case, .cases = 200) {
  const time_t epoch = 0;
  struct tm local;
  tzset();
  GNAW_CHECK_EQ(getenv("TZ"), "Asia/Tokyo");
  GNAW_CHECK_EQ(localtime_r(&epoch, &local)->tm_hour, 9);
  gnaw_use_zone(gnaw_any_zone("zone"));
  gnaw_use_zone("America/New_York");
  GNAW_CHECK_EQ(localtime_r(&epoch, &local)->tm_hour, 19);
  GNAW_ASSUME(gnaw_int("kept", 0, 3) < 3);
}

/* Whether a local time happens never or twice. */
static int count_occurrences(int64_t local) {
  int count = 0;
  long offsets[2];
  for (int side = 0; side < 2; side++) {
    time_t near = local + (side ? 86400 : -86400);
    offsets[side] = localtime(&near)->tm_gmtoff;
    time_t instant = local - offsets[side];
    count += localtime(&instant)->tm_gmtoff == offsets[side];
  }
  return offsets[0] == offsets[1] ? 1 : count;
}

static void cover_transitions(const char *zone, const char *from, const char *to) {
  int count = count_occurrences(gnaw_local_time("at", zone, gnaw_time_of(from), gnaw_time_of(to)));
  GNAW_COVER("gap", 2, count == 0);
  GNAW_COVER("overlap", 2, count == 2);
}

GNAW_PROPERTY(listed_transitions_are_common, .cases = 1000) {
  gnaw_use_zone("Europe/Amsterdam");
  cover_transitions("Europe/Amsterdam", "1980-01-01", "2030-01-01");
}

/* No zone's file lists these years, and this zone moves its clocks by half an hour. */
GNAW_PROPERTY(rule_transitions_are_common, .cases = 1000) {
  gnaw_use_zone("Australia/Lord_Howe");
  cover_transitions("Australia/Lord_Howe", "2100-01-01", "2200-01-01");
}

GNAW_PROPERTY(calendar_boundaries_are_common, .cases = 3000) {
  int64_t instant = gnaw_instant("at", gnaw_time_of("1900-01-01"), gnaw_time_of("2200-01-01"));
  gnaw_calendar at = gnaw_calendar_of(instant);
  GNAW_COVER("leap day", 1, at.month == 2 && at.day == 29);
  GNAW_COVER("before 1970", 10, instant < 0);
}
