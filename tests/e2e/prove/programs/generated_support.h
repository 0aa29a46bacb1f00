/* What the properties of statements.abnf use. */
#include <ctype.h>
#include <gnaw.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define NAME "value"

struct record {
  unsigned low : 5;
  int high : 9;
  int32_t word;
  uint8_t bytes[4];
};

static void free_pointee(int16_t **pointer) { free(*pointer); }

/* The block is freed by GNAW_DEFER, since a discard skips the rest of the property. */
#define BEGIN                                                                                      \
  uint32_t c = b;                                                                                  \
  int32_t d = a, table[4] = {a, b, 2, -3};                                                         \
  int8_t e = -1;                                                                                   \
  uint64_t w = (uint64_t)a << 32 | b;                                                              \
  struct record record;                                                                            \
  record.low = b, record.high = a, record.word = 77;                                               \
  memcpy(record.bytes, &a, sizeof a);                                                              \
  int16_t **heap_pointer = create_heap(a)
#define heap (*heap_pointer)

static int16_t **create_heap(int32_t first) {
  int16_t **pointer = gnaw_alloc(sizeof *pointer);
  *pointer = calloc(4, sizeof **pointer);
  **pointer = (int16_t)first;
  GNAW_DEFER(free_pointee, pointer);
  return pointer;
}

static uint32_t hash_state(uint64_t scalars, const int32_t *table, const int16_t *block,
                           struct record record) {
  uint32_t hash = (uint32_t)(scalars ^ scalars >> 32) + record.low + 3U * (uint32_t)record.high;
  for (int i = 0; i < 4; i++) hash = 5 * hash + (uint32_t)(table[i] ^ block[i] ^ record.bytes[i]);
  return hash ^ (uint32_t)record.word;
}

#define HASH hash_state(w + 3 * c + 9U * (uint32_t)d + (uint64_t)e, table, heap, record)

static struct record swap_fields(struct record record) {
  struct record swapped = record;
  swapped.word = record.high;
  swapped.high = record.word;
  return swapped;
}

static unsigned sum_digits(uint8_t value) {
  return value ? value % 16 + sum_digits(value / 16) : 0;
}
static unsigned invert_byte(uint8_t value) { return value ^ 255; }
static unsigned (*const operations[])(uint8_t) = {sum_digits, invert_byte};

static uint64_t add_arguments(int count, ...) {
  va_list arguments;
  va_start(arguments, count);
  uint64_t sum = 0;
  while (count-- > 0) sum = 2 * sum + (uint64_t)va_arg(arguments, int64_t);
  va_end(arguments);
  return sum;
}

static int32_t draw_list(void) {
  int32_t sum = 0;
  GNAW_REPEAT("items", 0, 3) {
    sum = 3 * sum + gnaw_int8("item", -1, 1);
    if (sum == 2) break;
  }
  return sum;
}

static int32_t draw_dependent_pair(void) {
  const int32_t low = gnaw_int32("low", -2, 2);
  return 7 * gnaw_int32("high", low, 2) + low;
}

static int32_t draw_letters(void) {
  const char *text = gnaw_string("letters", 0, 2, "a0\xff");
  return *text ? text[0] * 256 + text[1] : (int32_t)strlen(text);
}

static uint8_t draw_choice(void) { return GNAW_ENUM("choice", uint8_t, 1, 4, 200); }
static uint8_t draw_flags(void) { return (uint8_t)GNAW_DRAW_FLAGS("flags", 1, 8, 128); }

static uint8_t draw_order(void) {
  const gnaw_indices order = gnaw_permutation("order", 3);
  return (uint8_t)(3 * order.items[0] + order.items[1]);
}
