/* A sector has a header of {generation, commit byte}, then records of {key, value, commit byte}.
 * The committed sector of the later generation is the current one. */
#include "store.h"

#include <string.h>

enum { HEADER_SIZE = 2, RECORD_SIZE = 3, COMMITTED = 0 };

static void load_sector(struct store *store, int sector) {
  const uint8_t *bytes = store->flash->sectors[sector];
  *store = (struct store){
      .flash = store->flash, .sector = sector, .end_offset = HEADER_SIZE, .generation = bytes[0]};
  for (int offset = HEADER_SIZE; offset < FLASH_SECTOR_SIZE; offset += RECORD_SIZE) {
    if (bytes[offset] != FLASH_ERASED) store->end_offset = offset + RECORD_SIZE;
    if (bytes[offset + 2] == COMMITTED && bytes[offset] < STORE_KEY_COUNT)
      store->values[bytes[offset]] = bytes[offset + 1];
  }
}

void store_mount(struct store *store, struct flash *flash) {
  /* A blank device reads as a full, empty store, so that the first put formats a sector. */
  *store = (struct store){.flash = flash, .end_offset = FLASH_SECTOR_SIZE};
  bool has_sector = false;
  for (int sector = 0; sector < FLASH_SECTOR_COUNT; sector++) {
    const uint8_t *header = flash->sectors[sector];
    if (header[1] != COMMITTED || (has_sector && (int8_t)(header[0] - store->generation) < 0))
      continue;
    load_sector(store, sector);
    has_sector = true;
  }
}

static bool append_record(struct store *store, uint8_t key, uint8_t value) {
  int offset = store->end_offset;
  store->end_offset += RECORD_SIZE;
  store->values[key] = value;
  return flash_program(store->flash, store->sector, offset, key) &&
         flash_program(store->flash, store->sector, offset + 1, value) &&
         flash_program(store->flash, store->sector, offset + 2, COMMITTED);
}

static bool copy_records(struct store *store) {
  for (int key = 0; key < STORE_KEY_COUNT; key++)
    if (store->values[key] != STORE_NO_VALUE &&
        !append_record(store, (uint8_t)key, store->values[key]))
      return false;
  return true;
}

static bool commit_sector(struct store *store) {
  return flash_program(store->flash, store->sector, 0, ++store->generation) &&
         flash_program(store->flash, store->sector, 1, COMMITTED);
}

/* Rewrites the live records into the other sector. */
static bool compact_store(struct store *store) {
  store->sector = 1 - store->sector;
  store->end_offset = HEADER_SIZE;
  if (!flash_erase(store->flash, store->sector)) return false;
#ifdef FLASH_STORE_BUG
  return commit_sector(store) && copy_records(store);
#else
  return copy_records(store) && commit_sector(store);
#endif
}

bool store_put(struct store *store, uint8_t key, uint8_t value) {
  if (store->end_offset == FLASH_SECTOR_SIZE && !compact_store(store)) return false;
  return append_record(store, key, value);
}

bool store_clear(struct store *store) {
  memset(store->values, STORE_NO_VALUE, sizeof store->values);
  return compact_store(store);
}
