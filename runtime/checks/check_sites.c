#include "checks/check_sites.h"

#include "base/hash_map.h"
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* The linker defines the bounds of the section, unless the program has no check. */
[[gnu::weak]] extern const struct gnaw_check_site_
    gnaw_first_check[] __asm__("__start_gnaw_checks");
[[gnu::weak]] extern const struct gnaw_check_site_ gnaw_checks_end[] __asm__("__stop_gnaw_checks");

static GNAW_VECTOR(const struct gnaw_check_site_ *) registered_sites;

/* It is zero unless recording. */
static struct check_recording {
  size_t section_count; /* the first of `sites` are the executable's section */
  GNAW_VECTOR(const struct gnaw_check_site_ *) sites;
  struct gnaw_hash_map numbers; /* from the address of any other site to its index, plus 1 */
  _Atomic bool *executed_flags; /* shared memory, by site */
} recording;

bool gnaw_register_check_(const struct gnaw_check_site_ *site) {
  GNAW_PUSH(&registered_sites, site);
  return true;
}

static size_t get_section_index(const struct gnaw_check_site_ *site) {
  return ((uintptr_t)site - (uintptr_t)gnaw_first_check) / sizeof *site;
}

/* Returns SIZE_MAX for a site that is not recorded. */
static size_t find_site_index(const struct gnaw_check_site_ *site) {
  size_t index = get_section_index(site);
  if (index < recording.section_count) return index;
  return (size_t)gnaw_get_map_value(&recording.numbers, gnaw_mix_bits((uintptr_t)site)) - 1;
}

void gnaw_record_check_(const struct gnaw_check_site_ *site) {
  /* The load keeps jobs from contending for a cache line. */
  size_t index = find_site_index(site);
  if (index != SIZE_MAX &&
      !atomic_load_explicit(&recording.executed_flags[index], memory_order_relaxed))
    recording.executed_flags[index] = true;
}

void gnaw_start_check_recording(void) {
  struct check_recording next = {.section_count = get_section_index(gnaw_checks_end)};
  for (size_t i = 0; i < next.section_count; i++) GNAW_PUSH(&next.sites, &gnaw_first_check[i]);
  for (size_t i = 0; i < registered_sites.count; i++) {
    const struct gnaw_check_site_ *site = registered_sites.items[i];
    uint64_t key = gnaw_mix_bits((uintptr_t)site);
    /* Its library may have been unloaded. */
    if (get_section_index(site) < next.section_count || gnaw_get_map_value(&next.numbers, key) ||
        (!gnaw_is_literal(site) && !dladdr(site, &(Dl_info){})))
      continue;
    GNAW_PUSH(&next.sites, site);
    gnaw_set_map_value(&next.numbers, key, next.sites.count);
  }
  next.executed_flags = gnaw_map_pages(next.sites.count * sizeof *next.executed_flags, GNAW_SHARED);
  recording = next;
}

void gnaw_stop_check_recording(void) {
  struct check_recording last = recording;
  recording = (struct check_recording){};
  gnaw_unmap_pages((void *)last.executed_flags, last.sites.count * sizeof *last.executed_flags);
  gnaw_free_hash_map(&last.numbers);
  free(last.sites.items);
}

bool gnaw_marks_unreachable_code(const char *condition) {
  return strcmp(condition, "0") == 0 || strcmp(condition, "false") == 0 ||
         gnaw_has_prefix(condition, "!\"") || gnaw_has_prefix(condition, "0 &&") ||
         gnaw_has_prefix(condition, "false &&");
}

/* A check in a header or a template has a site in each copy. The first stands for them all. */
static bool is_first_unexecuted_copy(size_t index) {
  const struct gnaw_check_site_ *site = recording.sites.items[index];
  for (size_t i = 0; i < recording.sites.count; i++) {
    const struct gnaw_check_site_ *other = recording.sites.items[i];
    if ((i < index || recording.executed_flags[i]) && other->location &&
        strcmp(other->location, site->location) == 0 &&
        strcmp(other->condition, site->condition) == 0 &&
        strcmp(other->function, site->function) == 0)
      return false;
  }
  return true;
}

const struct gnaw_check_site_ *gnaw_find_unexecuted_site(size_t *cursor,
                                                         const char *property_name) {
  static const char prefix[] = "gnaw_property_";
  while (*cursor < recording.sites.count) {
    size_t index = (*cursor)++;
    const struct gnaw_check_site_ *site = recording.sites.items[index];
    if (recording.executed_flags[index] ||
        gnaw_has_prefix(site->function, prefix) != (property_name != nullptr) ||
        (property_name && strcmp(site->function + strlen(prefix), property_name) != 0))
      continue;
    if (!site->location ||
        (!gnaw_marks_unreachable_code(site->condition) && is_first_unexecuted_copy(index)))
      return site;
  }
  return nullptr;
}
