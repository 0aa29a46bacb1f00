/* Draw sites: pairs of a source location and a name. Each is interned, so a pointer identifies it.
 */
#ifndef GNAW_TRACE_SITES_H
#define GNAW_TRACE_SITES_H

#include "base/hash_map.h"
#include "base/memory.h"

constexpr int GNAW_MAX_SITES = 1 << 14;
constexpr int GNAW_SITE_CACHE_SIZE = 256;
constexpr size_t GNAW_SITE_TEXT_CAPACITY = (size_t)GNAW_MAX_SITES * 256;

struct gnaw_site {
  const char *name, *location; /* `location` is "file:line" */
  uint32_t id;                 /* dense, below GNAW_MAX_SITES */
  uint32_t name_hash;          /* the same for equal names, in any process */
};

/* A zeroed table is empty. It holds its own copies of all text. */
struct gnaw_sites {
  struct gnaw_recent_site {
    const char *location, *name;
    const struct gnaw_site *site;
  } recent[GNAW_SITE_CACHE_SIZE]; /* keyed by address, so only for string literals */
  uint32_t count, text_size;
  struct gnaw_hash_slot slots[2 * GNAW_MAX_SITES]; /* a value is a site id plus 1 */
  struct gnaw_site all[GNAW_MAX_SITES];
  char text[GNAW_SITE_TEXT_CAPACITY];
};

/* Hashes the two addresses to a number below GNAW_SITE_CACHE_SIZE. */
static inline uint32_t gnaw_hash_location(const char *location, const char *name) {
  return (uint32_t)((uintptr_t)location + 2 * (uintptr_t)name) * 0x9e3779b1U >> 24;
}

static inline struct gnaw_recent_site *
gnaw_get_recent_site(struct gnaw_sites *sites, const char *location, const char *name) {
  return &sites->recent[gnaw_hash_location(location, name)];
}

/* Returns nullptr if the name is not an identifier or the table is full. */
const struct gnaw_site *gnaw_intern_site(struct gnaw_sites *sites, const char *location,
                                         const char *name);

/* Returns the length of the identifier that starts `text`, which is at most `size`. */
size_t gnaw_measure_identifier(const char *text, size_t size);
bool gnaw_is_identifier(const char *text);

#endif
