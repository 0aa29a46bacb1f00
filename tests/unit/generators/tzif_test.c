/* The TZif parser, against libc on every zone of the system's tzdata. */
#include "generators/time/tzif.h"

#include "base/buffer.h"
#include "base/temporary_directory.h"
#include "generators/time/calendar.h"

#include <ftw.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cmocka.h>

static size_t checked_zone_count;

static struct gnaw_slice read_zone_file(const char *path) {
  static uint8_t content[1 << 16];
  FILE *file = fopen(path, "rbe");
  if (!file) return (struct gnaw_slice){content, 0};
  size_t size = fread(content, 1, sizeof content, file);
  fclose(file);
  return (struct gnaw_slice){content, size};
}

static long get_libc_offset(time_t instant) {
  struct tm fields;
  return localtime_r(&instant, &fields)->tm_gmtoff;
}

static void check_transition(const char *path, struct gnaw_zone_transition transition) {
  if (get_libc_offset(transition.instant - 1) != transition.offset_before ||
      get_libc_offset(transition.instant) != transition.offset_after)
    fail_msg("%s has no such transition at %lld", path, (long long)transition.instant);
}

static int check_zone_file(const char *path, const struct stat *, int type, struct FTW *) {
  constexpr int64_t START = -2208988800; /* 1900 */
  constexpr int64_t END = 2524608000;    /* 2050 */
  if (type != FTW_F) return 0;
  struct gnaw_time_zone zone = {};
  assert_true(gnaw_parse_tzif(read_zone_file(path), &zone));
  setenv("TZ", path, 1);
  tzset();
  struct gnaw_zone_transition transition;
  for (int64_t time = START; time < END; time = transition.instant + 1) {
    bool has_next = gnaw_find_transition(&zone, time, &transition);
    for (int64_t end = has_next ? transition.instant : END; time < end; time += 100 * GNAW_DAY)
      if (get_libc_offset(time) != get_libc_offset(end - 1))
        fail_msg("%s misses a transition after %lld", path, (long long)time);
    if (!has_next) break;
    check_transition(path, transition);
  }
  struct gnaw_random random = {1};
  for (int i = 0; i < 100; i++)
    if (gnaw_get_random_transition(&zone, &random, 0, END, &transition))
      check_transition(path, transition);
  free(zone.transitions.items);
  checked_zone_count++;
  return 0;
}

static int remove_entry(const char *path, const struct stat *, int, struct FTW *) {
  return remove(path);
}

/* `format` is "slim" or "fat". */
static void check_compiled_zones(const char *format) {
  char *directory = gnaw_create_temporary_directory("tzif");
  assert_non_null(directory);
  setenv("ZONE_DIRECTORY", directory, 1);
  setenv("ZONE_FORMAT", format, 1);
  /* NOLINTNEXTLINE(bugprone-command-processor) */
  assert_int_equal(system("grep -v '^L ' /usr/share/zoneinfo/tzdata.zi |"
                          "PATH=$PATH:/usr/sbin zic -b $ZONE_FORMAT -d \"$ZONE_DIRECTORY\" -"),
                   0);
  checked_zone_count = 0;
  assert_int_equal(nftw(directory, check_zone_file, 8, FTW_PHYS), 0);
  assert_true(checked_zone_count > 300);
  nftw(directory, remove_entry, 8, FTW_PHYS | FTW_DEPTH);
  free(directory);
}

static void slim_files_agree_with_libc(void **) { check_compiled_zones("slim"); }
static void fat_files_agree_with_libc(void **) { check_compiled_zones("fat"); }

/* Parses a file that has one local time type, no listed transition and `footer`. */
static struct gnaw_time_zone parse_footer_only(const char *footer) {
  uint8_t block[44 + 6] = "TZif2";
  block[39] = 1;
  struct gnaw_byte_buffer file = {};
  for (int i = 0; i < 2; i++) gnaw_append_bytes(&file, block, sizeof block);
  gnaw_append_format(&file, "\n%s\n", footer);
  struct gnaw_time_zone zone = {};
  assert_true(gnaw_parse_tzif(gnaw_get_buffer_slice(&file), &zone));
  gnaw_free_buffer(&file);
  return zone;
}

static void every_form_of_rule_agrees_with_libc(void **) {
  static const char *const footers[] = {"AAA3BBB,J59,J60/0:30", "AAA-1BBB-3,59,300/-1",
                                        "<+1030>-10:30<+11>-11,M10.1.0,M4.5.6/50"};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(footers); i++) {
    struct gnaw_time_zone zone = parse_footer_only(footers[i]);
    setenv("TZ", footers[i], 1);
    tzset();
    struct gnaw_zone_transition transition = {};
    for (int count = 0; count < 20; count++) {
      assert_true(gnaw_find_transition(&zone, transition.instant + 1, &transition));
      check_transition(footers[i], transition);
    }
  }
}

static void permanent_daylight_saving_has_no_transition(void **) {
  struct gnaw_time_zone zone = parse_footer_only("EST5EDT,0/0,J365/25");
  assert_false(gnaw_find_transition(&zone, 0, &(struct gnaw_zone_transition){}));
}

static void a_truncated_data_block_is_refused(void **) {
  struct gnaw_slice file = read_zone_file("/usr/share/zoneinfo/Asia/Tokyo");
  assert_true(file.size > 100);
  for (file.size -= strlen("\nJST-9\n"); file.size-- > 0;)
    assert_false(gnaw_parse_tzif(file, &(struct gnaw_time_zone){}));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(slim_files_agree_with_libc),
      cmocka_unit_test(fat_files_agree_with_libc),
      cmocka_unit_test(every_form_of_rule_agrees_with_libc),
      cmocka_unit_test(permanent_daylight_saving_has_no_transition),
      cmocka_unit_test(a_truncated_data_block_is_refused),
  };
  return cmocka_run_group_tests(tests, nullptr, nullptr);
}
