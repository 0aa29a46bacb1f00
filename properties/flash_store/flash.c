#include "flash.h"

#include <gnaw.h>
#include <string.h>

bool flash_program(struct flash *flash, int sector, int offset, uint8_t byte) {
  if (!flash->is_powered) return false;
  GNAW_CHECK_EQ(flash->sectors[sector][offset], FLASH_ERASED);
  flash->is_powered = !gnaw_should_fail();
  /* A torn write programs only the low bits. */
  flash->sectors[sector][offset] = flash->is_powered ? byte : byte | 0xf0;
  return flash->is_powered;
}

bool flash_erase(struct flash *flash, int sector) {
  if (!flash->is_powered) return false;
  flash->is_powered = !gnaw_should_fail();
  memset(flash->sectors[sector], FLASH_ERASED,
         flash->is_powered ? FLASH_SECTOR_SIZE : FLASH_SECTOR_SIZE / 2);
  return flash->is_powered;
}
