#include "generators/intern_table.h"

#include "base/memory.h"
#include "base/reentrancy.h"

#include <stdlib.h>
#include <string.h>

struct gnaw_interned *gnaw_intern(struct gnaw_intern_table *table, const char *text) {
  size_t size = strlen(text);
  uint64_t key = gnaw_hash_bytes(text, size);
  struct gnaw_interned *first = (void *)(uintptr_t)gnaw_get_map_value(&table->entries, key);
  for (struct gnaw_interned *entry = first; entry; entry = entry->next)
    if (entry->size == size && gnaw_are_bytes_equal(entry->text, text, size)) return entry;
  gnaw_enter_runtime();
  struct gnaw_interned *entry = gnaw_allocate(1, sizeof *entry + size + 1);
  entry->next = first;
  entry->size = size;
  memcpy(entry->text, text, size);
  gnaw_set_map_value(&table->entries, key, (uintptr_t)entry);
  gnaw_leave_runtime();
  return entry;
}

void gnaw_clear_intern_table(struct gnaw_intern_table *table, void (*free_value)(void *value)) {
  gnaw_enter_runtime();
  for (size_t i = 0; i < table->entries.capacity; i++) {
    for (struct gnaw_interned *entry = (void *)(uintptr_t)table->entries.slots[i].value, *next;
         entry; entry = next) {
      next = entry->next;
      if (entry->value) free_value(entry->value);
      free(entry);
    }
  }
  gnaw_clear_hash_map(&table->entries);
  gnaw_leave_runtime();
}
