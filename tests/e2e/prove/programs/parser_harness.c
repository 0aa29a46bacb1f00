/* A record parser with a CRC-32, which calls libc with a callback. -DWITH_BUG adds an overflow. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint32_t compute_crc32(const uint8_t *data, size_t size) {
  static uint32_t table[256];
  for (uint32_t i = table[1] ? 256 : 0; i < 256; i++) {
    table[i] = i;
    for (int bit = 0; bit < 8; bit++) table[i] = table[i] >> 1 ^ (table[i] & 1 ? 0xedb88320 : 0);
  }
  uint32_t crc = UINT32_MAX;
  while (size-- > 0) crc = table[(crc ^ *data++) & 255] ^ crc >> 8;
  return ~crc;
}

static int compare_bytes(const void *a, const void *b) {
  return *(const uint8_t *)a - *(const uint8_t *)b;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const uint8_t versions[] = {'0', '1', '2'};
  char text[16];
  if (size < 8 || snprintf(text, sizeof text, "%zu", size) != 2 || text[0] != '3') return 0;
  if (bsearch(data, versions, sizeof versions, 1, compare_bytes) != versions + 1) return 0;
  const uint32_t crc = compute_crc32(data + 4, size - 8);
  for (size_t i = 0; i < 4; i++)
    if (data[size - 1 - i] != (uint8_t)(crc >> 8 * i)) return 0;
  if (memcmp(data + 10, "DEEP", 4) != 0) return 0;
#ifdef WITH_BUG
  return data[size];
#else
  return fputs("deep\n", stderr) < 0;
#endif
}
