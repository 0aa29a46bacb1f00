#include "checks/environment.h"

#include "api/extension.h"
#include "base/buffer.h"
#include "base/temporary_directory.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

const struct gnaw_rule_zone gnaw_rule_zones[GNAW_RULE_ZONE_COUNT] = {
    {"UTC", "UTC0"},
    {"Sao Paulo", "<-03>3"},
    {"Kathmandu", "<+0545>-5:45"},
    {"Kiritimati", "<+14>-14"},
    {"New York", "EST5EDT,M3.2.0,M11.1.0"},
    {"Lord Howe", "<+1030>-10:30<+11>-11,M10.1.0,M4.1.0"},
};

/* A magic number, a count and six offsets; then the decimal point, the thousands separator, the
 * grouping, the first two again as wide characters, and the character set. */
const char gnaw_comma_locale[GNAW_COMMA_LOCALE_SIZE] =
    "\x14\x11\x03\x20\6\0\0\0\x20\0\0\0\x22\0\0\0\x24\0\0\0\x28\0\0\0\x2c\0\0\0\x30\0\0\0"
    ",\0.\0\3\3\0\0,\0\0\0.\0\0\0UTF-8";

static void save_setting(struct gnaw_setting_override *override, const char *value) {
  if (override->is_active) return;
  size_t size = value ? strlen(value) + 1 : 0;
  override->original_value = value ? memcpy(gnaw_allocate_case_memory(size), value, size) : nullptr;
  override->is_active = true;
}

/* A `value` of nullptr removes the variable. */
static void set_environment_variable(const char *name, const char *value) {
  if (value)
    setenv(name, value, 1);
  else
    unsetenv(name);
}

void gnaw_override_time_zone(struct gnaw_setting_override *override, const char *zone) {
  gnaw_enter_runtime();
  save_setting(override, getenv("TZ"));
  set_environment_variable("TZ", zone);
  tzset();
  gnaw_leave_runtime();
}

void gnaw_restore_time_zone(struct gnaw_setting_override *override) {
  if (override->is_active) gnaw_override_time_zone(override, override->original_value);
  override->is_active = false;
}

static bool select_comma_locale(const char *root) {
  struct gnaw_setting_override search_path = {};
  save_setting(&search_path, getenv("LOCPATH"));
  set_environment_variable("LOCPATH", root);
  bool is_selected = setlocale(LC_NUMERIC, "comma");
  set_environment_variable("LOCPATH", search_path.original_value);
  return is_selected;
}

/* glibc caches a locale by its path, so the files are removed once it has been loaded. */
static bool load_comma_locale(const char *root) {
  char *directory = gnaw_format_text("%s/comma", root);
  char *path = gnaw_format_text("%s/LC_NUMERIC", directory);
  mkdir(directory, 0700);
  FILE *file = fopen(path, "wbe");
  if (file) {
    fwrite(gnaw_comma_locale, 1, sizeof gnaw_comma_locale, file);
    fclose(file);
  }
  bool is_loaded = select_comma_locale(root);
  unlink(path);
  rmdir(directory);
  rmdir(root);
  free(path);
  free(directory);
  return is_loaded;
}

static bool set_comma_locale(void) {
  static char *root;
  if (root) return select_comma_locale(root);
  root = gnaw_create_temporary_directory("locale");
  return root && load_comma_locale(root);
}

bool gnaw_override_locale(struct gnaw_setting_override *override, bool has_comma) {
  gnaw_enter_runtime();
  save_setting(override, setlocale(LC_NUMERIC, nullptr));
  bool is_set = has_comma ? set_comma_locale() : setlocale(LC_NUMERIC, "C") != nullptr;
  gnaw_leave_runtime();
  return is_set;
}

void gnaw_restore_locale(struct gnaw_setting_override *override) {
  gnaw_enter_runtime();
  if (override->is_active) setlocale(LC_NUMERIC, override->original_value);
  gnaw_leave_runtime();
  override->is_active = false;
}
