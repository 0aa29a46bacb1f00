/* A map from strings to objects that are costly to make from them, such as zones and patterns. */
#ifndef GNAW_GENERATORS_INTERN_TABLE_H
#define GNAW_GENERATORS_INTERN_TABLE_H

#include "base/hash_map.h"

struct gnaw_interned {
  struct gnaw_interned *next; /* with the same hash */
  void *value;                /* nullptr until the caller sets it */
  size_t size;
  char text[];
};

/* A zeroed table is empty. */
struct gnaw_intern_table {
  struct gnaw_hash_map entries;
};

/* Finds or adds the entry for `text`. */
struct gnaw_interned *gnaw_intern(struct gnaw_intern_table *table, const char *text);

/* Removes every entry, and passes each value that is set to `free_value`. */
void gnaw_clear_intern_table(struct gnaw_intern_table *table, void (*free_value)(void *value));

#endif
