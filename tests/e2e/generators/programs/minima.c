/* Each of these fails, and has one simplest case. */
#define _GNU_SOURCE
#include <gnaw.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

GNAW_PROPERTY(narrow_float) { GNAW_CHECK_LT(gnaw_float("x", 0.1F, 0.9F), 0.6F); }

GNAW_PROPERTY(address) {
  const char *address = gnaw_regex("address", "[a-z]{2,9}@[a-z]+\\.(com|org)");
  GNAW_CHECK(!strstr(address, ".org"));
}

GNAW_PROPERTY(ill_formed) {
  const char *text = gnaw_bad_utf8("text", 30);
  GNAW_CHECK_UTF8(text, strlen(text));
}

GNAW_PROPERTY(prefix) {
  const char *guess = gnaw_near_string("guess", "secret", NULL);
  GNAW_CHECK(strncmp(guess, "secret", strlen(guess)) != 0);
}

GNAW_PROPERTY(named) {
  const char *const tables[] = {"users", "orders", "items"};
  size_t weighted = GNAW_WEIGHTED("access", {"read", 9}, {"write", 1});
  int whence = GNAW_ENUM("whence", int, SEEK_SET, SEEK_CUR, SEEK_END);
  size_t table = gnaw_pick("table", tables, 3);
  GNAW_OPTIONAL("limit") {
    GNAW_CHECK(gnaw_index("row", 10) < 4 || !weighted || whence != SEEK_END || table != 1);
  }
}

GNAW_PROPERTY(flags) {
  enum { READ = 1, WRITE = 2, APPEND = 4, SYNC = 8, DIRECT = 16 };
  uint64_t flags = GNAW_DRAW_FLAGS("flags", READ, WRITE, APPEND, SYNC, DIRECT, 1 << 9);
  GNAW_CHECK((flags & (WRITE | SYNC | DIRECT)) != (WRITE | DIRECT));
}

GNAW_PROPERTY(lookaround) {
  const char *line = gnaw_regex("line", "(?i)(?<key>(?!end\\b)\\p{L}+)=.{0,100};");
  GNAW_CHECK(line[0] != 'E');
}

GNAW_PROPERTY(subset) {
  gnaw_indices subset = gnaw_subset("members", 30, 0, 30);
  GNAW_CHECK(subset.count < 2 || subset.items[subset.count - 1] < 20);
}

GNAW_PROPERTY(permutation) { GNAW_CHECK_NE(gnaw_permutation("order", 4).items[1], 3); }

GNAW_PROPERTY(split_line_end) {
  GNAW_CHUNKS("cuts", chunk, "first\r\nsecond", 13) {
    GNAW_CHECK_NE(chunk.data[0], '\n');
  }
}

GNAW_PROPERTY(flush_in_a_line_end) {
  GNAW_CHUNKS("writes", chunk, "first\r\nsecond", 13) {
    if (gnaw_bool("flush")) GNAW_CHECK_NE(chunk.data[chunk.size - 1], '\r');
  }
}

GNAW_PROPERTY(skipped_hour) {
  const char *zone = GNAW_ZONE("zone", "Asia/Kolkata", "Europe/Amsterdam");
  time_t local =
      gnaw_local_time("start", zone, gnaw_time_of("2025-01-15"), gnaw_time_of("2025-07-15"));
  gnaw_use_zone(zone);
  struct tm fields = *gmtime(&local);
  int hour = fields.tm_hour;
  fields.tm_isdst = -1;
  mktime(&fields);
  GNAW_CHECK_EQ(fields.tm_hour, hour);
}

GNAW_PROPERTY(year_2038) {
  int64_t instant = gnaw_instant("at", gnaw_time_of("1950-01-01"), gnaw_time_of("2100-01-01"));
  GNAW_CHECK_LE(instant, INT32_MAX);
}

GNAW_PROPERTY(old_date) {
  GNAW_CHECK_GE(gnaw_date("born", gnaw_time_of("1900-01-01"), gnaw_time_of("2000-01-01")), 0);
}

GNAW_PROPERTY(too_far) { GNAW_CHECK_NEAR(1.0, 1.5, 0.25); }
GNAW_PROPERTY(not_close) { GNAW_CHECK_CLOSE(1e308, __builtin_inf(), 0.5); }
GNAW_PROPERTY(other_bytes) { GNAW_CHECK_MEM("0123456789abc", 13, "0123456789aXc", 13); }
GNAW_PROPERTY(fewer_bytes) { GNAW_CHECK_MEM("ab", 2, "a", 1); }
GNAW_PROPERTY(other_sign) { GNAW_CHECK_EQ(-1, UINT64_MAX); }
GNAW_PROPERTY(other_string) { GNAW_CHECK_EQ("a\n", (const char *)NULL); }
GNAW_PROPERTY(unordered) { GNAW_CHECK_LE(__builtin_nan(""), 0.5F); }

/* These pass, on a known number of cases. */
GNAW_PROPERTY(all_permutations) { gnaw_permutation("order", 4); }
GNAW_PROPERTY(all_subsets) { gnaw_subset("members", 5, 0, 5); }
GNAW_PROPERTY(all_chunkings) {
  GNAW_CHUNKS("cuts", chunk, "abcde", 5) {
  }
}
GNAW_PROPERTY(all_matches) { gnaw_regex("text", "(ab|c){1,2}[xy]?"); }
GNAW_PROPERTY(all_flag_sets) { GNAW_DRAW_FLAGS("flags", 1, 2, 4, 8); }
GNAW_PROPERTY(all_computed_matches) {
  char pattern[32];
  snprintf(pattern, sizeof pattern, "%d(?!a)[abc]", (int)gnaw_int("prefix", 1, 1500));
  gnaw_regex("text", pattern);
}
