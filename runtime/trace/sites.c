#include "trace/sites.h"

#include <string.h>

size_t gnaw_measure_identifier(const char *text, size_t size) {
  size_t length = 0;
  for (; length < size; length++) {
    char c = text[length];
    bool is_letter = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
    if (!is_letter && (length == 0 || c < '0' || c > '9')) break;
  }
  return length;
}

bool gnaw_is_identifier(const char *text) {
  return text && *text && text[gnaw_measure_identifier(text, SIZE_MAX)] == '\0';
}

static const char *copy_site_text(struct gnaw_sites *sites, const char *text, size_t size) {
  char *copy = sites->text + sites->text_size;
  sites->text_size += (uint32_t)size;
  return memcpy(copy, text, size);
}

static const struct gnaw_site *intern_by_content(struct gnaw_sites *sites, const char *location,
                                                 const char *name) {
  size_t name_size = strlen(name) + 1, location_size = strlen(location) + 1;
  uint64_t name_hash = gnaw_hash_bytes(name, name_size);
  uint64_t key = name_hash + 3 * gnaw_hash_bytes(location, location_size);
  struct gnaw_hash_slot *slot;
  /* A site whose key collides with another's takes the next unused key. */
  for (; (slot = gnaw_find_hash_slot(sites->slots, GNAW_ARRAY_LENGTH(sites->slots), key))->value;
       key++) {
    const struct gnaw_site *site = &sites->all[slot->value - 1];
    if (gnaw_are_bytes_equal(site->name, name, name_size) &&
        gnaw_are_bytes_equal(site->location, location, location_size))
      return site;
  }
  if (sites->count == GNAW_MAX_SITES ||
      name_size + location_size > GNAW_SITE_TEXT_CAPACITY - sites->text_size)
    return nullptr;
  struct gnaw_site *site = &sites->all[sites->count];
  site->name = copy_site_text(sites, name, name_size);
  site->location = copy_site_text(sites, location, location_size);
  site->id = sites->count++;
  site->name_hash = (uint32_t)name_hash;
  *slot = (struct gnaw_hash_slot){.key = key, .value = sites->count};
  return site;
}

const struct gnaw_site *gnaw_intern_site(struct gnaw_sites *sites, const char *location,
                                         const char *name) {
  if (!gnaw_is_identifier(name)) return nullptr;
  const struct gnaw_site *site = intern_by_content(sites, location, name);
  /* A buffer may hold another name at the next draw. */
  if (site && gnaw_is_literal(location) && gnaw_is_literal(name))
    *gnaw_get_recent_site(sites, location, name) = (struct gnaw_recent_site){location, name, site};
  return site;
}
