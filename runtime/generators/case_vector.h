/* A GNAW_VECTOR in case memory, which needs no cleanup however the case ends. */
#ifndef GNAW_GENERATORS_CASE_VECTOR_H
#define GNAW_GENERATORS_CASE_VECTOR_H

#include "api/extension.h"

#include <string.h>

static inline void *gnaw_grow_case_array(void *items, size_t *capacity, size_t count, size_t size) {
  if (count < *capacity) return items;
  *capacity = GNAW_MAX(16, 2 * count);
  void *new_items = gnaw_alloc(*capacity * size);
  return count > 0 ? memcpy(new_items, items, count * size) : new_items;
}

/* Inserts `value` before the element at `index`, which may be the count. */
#define GNAW_INSERT_IN_CASE(vector, index, value)                                                  \
  do {                                                                                             \
    (vector)->items = gnaw_grow_case_array((vector)->items, &(vector)->capacity, (vector)->count,  \
                                           sizeof *(vector)->items);                               \
    size_t gnaw_slot = (vector)->count;                                                            \
    for (; gnaw_slot > (index); gnaw_slot--)                                                       \
      (vector)->items[gnaw_slot] = (vector)->items[gnaw_slot - 1];                                 \
    (vector)->items[gnaw_slot] = (value);                                                          \
    (vector)->count++;                                                                             \
  } while (0)

#endif
