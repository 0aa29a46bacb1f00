#include "generators/time/zones.h"

#include "api/extension.h"
#include "base/buffer.h"
#include "checks/environment.h"
#include "generators/intern_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_TZDATA_FILE_SIZE = 1 << 20;

typedef GNAW_VECTOR(const char *) zone_name_list;

/* Returns nullptr except on the case's thread. */
static const struct gnaw_time_zone **get_current_zone_slot(void) {
  static char key;
  return gnaw_get_case_state(&key, sizeof(void *));
}

static const char *get_tzdata_directory(void) {
  const char *directory = getenv("TZDIR");
  return directory && *directory ? directory : "/usr/share/zoneinfo";
}

/* The result is empty if the file cannot be read. */
static struct gnaw_byte_buffer read_tzdata_file(const char *name) {
  struct gnaw_byte_buffer content = {};
  char *path = gnaw_format_text("%s/%s", get_tzdata_directory(), name), chunk[4096];
  FILE *file = fopen(path, "rbe");
  free(path);
  if (!file) return content;
  while (content.size < MAX_TZDATA_FILE_SIZE && !feof(file) && !ferror(file))
    gnaw_append_bytes(&content, chunk, fread(chunk, 1, sizeof chunk, file));
  fclose(file);
  return content;
}

static struct gnaw_time_zone *load_zone(const char *zone_name) {
  gnaw_enter_runtime();
  struct gnaw_byte_buffer file = read_tzdata_file(zone_name);
  struct gnaw_time_zone *zone = gnaw_allocate(1, sizeof *zone);
  if (!gnaw_parse_tzif(gnaw_get_buffer_slice(&file), zone)) {
    free(zone->transitions.items);
    free(zone);
    zone = nullptr;
  }
  gnaw_free_buffer(&file);
  gnaw_leave_runtime();
  return zone;
}

/* The table is bounded by the files of tzdata, because an unknown name ends the run. */
static const struct gnaw_time_zone *find_zone(const char *zone_name) {
  static struct gnaw_intern_table zones;
  struct gnaw_interned *entry = gnaw_intern(&zones, zone_name);
  if (!entry->value) entry->value = load_zone(zone_name);
  return entry->value;
}

/* UTC, then the third column of zone.tab. Without that file the list is empty. */
static const zone_name_list *get_zone_names(void) {
  static zone_name_list names;
  static struct gnaw_byte_buffer table;
  static bool is_loaded;
  if (is_loaded) return &names;
  gnaw_enter_runtime();
  table = read_tzdata_file("zone.tab");
  if (table.size > 0) GNAW_PUSH(&names, "UTC");
  for (char *rest = table.data, *line; (line = strsep(&rest, "\n"));) {
    if (*line == '#') continue;
    strsep(&line, "\t");
    strsep(&line, "\t");
    if (line) GNAW_PUSH(&names, strsep(&line, "\t\r"));
  }
  gnaw_mark_initialized(table.data, table.size + (table.size > 0));
  is_loaded = true;
  gnaw_leave_runtime();
  return &names;
}

static void require_tzdata(const char *location, const char *name, const char *subject) {
  if (get_zone_names()->count == 0)
    gnaw_raise_usage_error(location, name,
                           "%s needs tzdata, which is not in %s; install it, or set TZDIR", subject,
                           get_tzdata_directory());
}

const struct gnaw_time_zone *gnaw_require_zone(const char *location, const char *name,
                                               const char *zone_name) {
  if (!zone_name) gnaw_raise_usage_error(location, name, "the time zone is NULL");
  const struct gnaw_time_zone *zone = find_zone(zone_name);
  if (zone) return zone;
  require_tzdata(location, name, zone_name);
  gnaw_raise_usage_error(location, name, "unknown time zone '%s': %s has no such TZif file",
                         zone_name, get_tzdata_directory());
}

const struct gnaw_time_zone *gnaw_get_current_zone(void) {
  const struct gnaw_time_zone **slot = get_current_zone_slot();
  return slot ? *slot : nullptr;
}

static const char *set_current_zone(const char *location, const char *name, const char *zone_name) {
  const struct gnaw_time_zone *zone = gnaw_require_zone(location, name, zone_name);
  const struct gnaw_time_zone **slot = get_current_zone_slot();
  if (slot) *slot = zone;
  return zone_name;
}

const struct gnaw_time_zone *gnaw_get_random_zone(struct gnaw_random *random) {
  const zone_name_list *names = get_zone_names();
  return names->count ? find_zone(names->items[gnaw_get_random_below(random, names->count)])
                      : nullptr;
}

const char *gnaw_zone_(const char *location, const char *name, const struct gnaw_labels_ *zones) {
  for (size_t i = 0; i < zones->count; i++) gnaw_require_zone(location, name, zones->text[i]);
  return set_current_zone(location, name, zones->text[gnaw_choice_(location, name, zones)]);
}

const char *gnaw_any_zone_(const char *location, const char *name) {
  require_tzdata(location, name, "gnaw_any_zone");
  const zone_name_list *names = get_zone_names();
  size_t index = gnaw_pick_(location, name, names->items, names->count);
  return set_current_zone(location, name, names->items[index]);
}

/* Each call has its own cleanup, so that a user's cleanup runs in the zone that deferred it. */
void gnaw_use_zone_(const char *location, const char *zone) {
  set_current_zone(location, nullptr, zone);
  struct gnaw_setting_override *override = gnaw_alloc(sizeof *override);
  gnaw_defer_(location, (void (*)(void))gnaw_restore_time_zone, override);
  gnaw_override_time_zone(override, zone);
}
