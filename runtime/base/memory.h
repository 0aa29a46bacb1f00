/* Memory for gnaw's own use. Running out of it ends the process with a message. */
#ifndef GNAW_BASE_MEMORY_H
#define GNAW_BASE_MEMORY_H

#include <stddef.h>
#include <stdint.h>

#define GNAW_ARRAY_LENGTH(array) (sizeof(array) / sizeof *(array))
#define GNAW_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GNAW_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GNAW_UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* A non-owning view of bytes. */
struct gnaw_slice {
  const uint8_t *data;
  size_t size;
};

/* Zeroed heap memory, released with free. */
[[gnu::returns_nonnull]] void *gnaw_allocate(size_t count, size_t size);
[[gnu::returns_nonnull]] char *gnaw_duplicate_text(const char *text);

/* Returns `items`, reallocated if `*capacity` is below `min_count` elements of `size` bytes. */
[[gnu::returns_nonnull]] void *gnaw_grow_array(void *items, size_t *capacity, size_t min_count,
                                               size_t size);

/* A growable array. It is empty when zeroed, and `items` is released with free. */
#define GNAW_VECTOR(type)                                                                          \
  struct {                                                                                         \
    typeof(type) *items;                                                                           \
    size_t count, capacity;                                                                        \
  }

/* Appends an element to a GNAW_VECTOR. */
#define GNAW_PUSH(list, ...)                                                                       \
  ((list)->items = gnaw_grow_array((list)->items, &(list)->capacity, (list)->count + 1,            \
                                   sizeof(*(list)->items)),                                        \
   (list)->items[(list)->count++] = (__VA_ARGS__))

/* Zeroed pages between two guard pages. They cost nothing until touched, and no malloc hook or
 * leak checker sees them. Shared pages are the same memory in a forked child. */
enum gnaw_sharing { GNAW_PRIVATE, GNAW_SHARED };
[[gnu::returns_nonnull]] void *gnaw_map_pages(size_t size, enum gnaw_sharing sharing);
void gnaw_unmap_pages(void *pages, size_t size);

extern const char __executable_start[], __data_start[];

/* Whether `pointer` is in the executable's read-only data, so that equal addresses imply equal
 * contents. */
static inline bool gnaw_is_literal(const void *pointer) {
  return (uintptr_t)pointer >= (uintptr_t)__executable_start &&
         (uintptr_t)pointer < (uintptr_t)__data_start;
}

/* Stored numbers are little-endian, as is every platform that gnaw supports. */
static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "gnaw needs a little-endian target");

static inline uint64_t gnaw_load64(const void *from) {
  uint64_t value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

static inline uint32_t gnaw_load32(const void *from) {
  uint32_t value;
  __builtin_memcpy(&value, from, sizeof value);
  return value;
}

static inline void gnaw_store64(void *to, uint64_t value) { __builtin_memcpy(to, &value, 8); }
static inline void gnaw_store32(void *to, uint32_t value) { __builtin_memcpy(to, &value, 4); }

/* Unlike memcmp, this is not reported to the fuzzer as one of the program's comparisons. */
bool gnaw_are_bytes_equal(const void *a, const void *b, size_t size);

/* The same on every target. It names saved cases, so its values must not change. */
uint64_t gnaw_hash_bytes(const void *data, size_t size);

#endif
