/* A simulated NOR flash device that can lose power during any write. */
#ifndef FLASH_H
#define FLASH_H

#include <stdbool.h>
#include <stdint.h>

enum { FLASH_SECTOR_COUNT = 2, FLASH_SECTOR_SIZE = 14, FLASH_ERASED = 0xff };

struct flash {
  uint8_t sectors[FLASH_SECTOR_COUNT][FLASH_SECTOR_SIZE];
  bool is_powered;
};

/* Both return false if the power is off, or is lost partway. Programming can only clear bits. */
bool flash_program(struct flash *flash, int sector, int offset, uint8_t byte);
bool flash_erase(struct flash *flash, int sector);

#endif
