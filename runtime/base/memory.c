#include "base/memory.h"

#include "base/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

constexpr size_t GUARD_SIZE = 1 << 16;

static void *check_allocation(void *memory) {
  if (memory && memory != MAP_FAILED) return memory;
  fputs("gnaw: out of memory\n", stderr);
  _exit(2);
}

void *gnaw_allocate(size_t count, size_t size) {
  return check_allocation(calloc(count ? count : 1, size));
}

char *gnaw_duplicate_text(const char *text) {
  size_t size = strlen(text) + 1;
  return memcpy(gnaw_allocate(size, 1), text, size);
}

void *gnaw_grow_array(void *items, size_t *capacity, size_t min_count, size_t size) {
  if (items && min_count <= *capacity) return items;
  *capacity = GNAW_MAX(GNAW_MAX(min_count, 16), *capacity * 2);
  return check_allocation(reallocarray(items, *capacity, size));
}

static size_t get_guarded_size(size_t size) { return (size / GUARD_SIZE + 3) * GUARD_SIZE; }

void *gnaw_map_pages(size_t size, enum gnaw_sharing sharing) {
  int flags = MAP_ANONYMOUS | MAP_NORESERVE | (sharing == GNAW_SHARED ? MAP_SHARED : MAP_PRIVATE);
  char *pages = check_allocation(mmap(nullptr, get_guarded_size(size), PROT_NONE, flags, -1, 0));
  if (mprotect(pages + GUARD_SIZE, size, PROT_READ | PROT_WRITE) != 0) check_allocation(nullptr);
  return pages + GUARD_SIZE;
}

void gnaw_unmap_pages(void *pages, size_t size) {
  if (pages) munmap((char *)pages - GUARD_SIZE, get_guarded_size(size));
}

bool gnaw_are_bytes_equal(const void *a, const void *b, size_t size) {
  const uint8_t *x = a, *y = b;
  size_t i = 0;
  for (; i + 8 <= size; i += 8)
    if (gnaw_load64(x + i) != gnaw_load64(y + i)) return false;
  for (; i < size; i++)
    if (x[i] != y[i]) return false;
  return true;
}

/* The product's high half propagates a change in the top bits of `word` to the low bits. */
static uint64_t absorb_word(uint64_t state, uint64_t word) {
  struct gnaw_product product = gnaw_multiply_wide(state ^ word, 0x9fb21c651e98df25U);
  return product.low ^ product.high;
}

uint64_t gnaw_hash_bytes(const void *data, size_t size) {
  const uint8_t *bytes = data;
  uint64_t lanes[4] = {gnaw_mix_bits(size), 1, 2, 3}, tail = 0;
  size_t i = 0;
  for (; i + 32 <= size; i += 32)
    for (size_t k = 0; k < 4; k++) lanes[k] = absorb_word(lanes[k], gnaw_load64(bytes + i + 8 * k));
  uint64_t state = absorb_word(absorb_word(absorb_word(lanes[0], lanes[1]), lanes[2]), lanes[3]);
  for (; i + 8 <= size; i += 8) state = absorb_word(state, gnaw_load64(bytes + i));
  for (; i < size; i++) tail = tail << 8 | bytes[i];
  return gnaw_mix_bits(absorb_word(state, tail));
}
