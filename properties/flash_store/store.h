/* A log-structured key-value store. Each change is atomic, even if the power is lost. */
#ifndef STORE_H
#define STORE_H

#include "flash.h"

enum { STORE_KEY_COUNT = 3, STORE_NO_VALUE = 0 };

struct store {
  struct flash *flash;
  int sector, end_offset;
  uint8_t generation;
  uint8_t values[STORE_KEY_COUNT];
};

void store_mount(struct store *store, struct flash *flash);

/* Both return false if the power is lost, after which the store must be mounted again. Putting
 * STORE_NO_VALUE deletes the key. */
bool store_put(struct store *store, uint8_t key, uint8_t value);
bool store_clear(struct store *store);

#endif
