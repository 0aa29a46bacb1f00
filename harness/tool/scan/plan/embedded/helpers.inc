#include <float.h>
#include <stdlib.h>
#include <string.h>

/* Instrumentation would slow a helper, and would be no evidence about the library. */
#ifdef __clang__
#define SCAN_HELPER static __attribute__((unused, no_sanitize("address", "undefined", "coverage")))
#else
#define SCAN_HELPER                                                                                \
  static __attribute__((unused, no_sanitize("address", "undefined"), no_sanitize_coverage))
#endif

/* Copies `size` bytes to a zeroed block of `capacity` bytes, or of `size` if that is larger. */
SCAN_HELPER void *scan_copy(const void *data, size_t size, size_t capacity) {
  return memcpy(gnaw_alloc(capacity < size ? size : capacity), data, size);
}

SCAN_HELPER void *scan_copy_terminated(const void *data, size_t size) {
  return scan_copy(data, size, size + 1);
}

SCAN_HELPER char *scan_copy_string(const char *text) {
  return scan_copy_terminated(text, strlen(text));
}

SCAN_HELPER size_t scan_min(size_t a, size_t b) { return a < b ? a : b; }

SCAN_HELPER double scan_flush_to_zero(double x) { return x > -1e-6 && x < 1e-6 ? 0 : x; }

/* Tolerates rounding, and NaN, which has its own rule. */
SCAN_HELPER bool scan_is_near(double a, double b) {
  return !((a > b ? a - b : b - a) > 0.01 + 1e-4 * (b < 0 ? -b : b));
}

/* The drawn bytes from which a callback takes its results. */
struct scan_callback {
  const unsigned char *data;
  size_t size, position;
};

/* The results alternate after the drawn ones, so that a loop on either value ends. */
SCAN_HELPER int scan_next_result(struct scan_callback *state) {
  const size_t position = state->position++;
  return (int)((position < state->size ? state->data[position] : position) & 1);
}

SCAN_HELPER int scan_read_byte(struct scan_callback *state) {
  return state->position < state->size ? state->data[state->position++] : -1;
}

SCAN_HELPER size_t scan_read(struct scan_callback *state, void *buffer, size_t capacity) {
  const size_t size = scan_min(capacity, state->size - state->position);
  if (size) memcpy(buffer, state->data + state->position, size);
  state->position += size;
  return size;
}

/* These two are instrumented, since they check the pointers that the library passes. */
static __attribute__((unused)) int scan_get_key(const void *key) { return key ? *(const unsigned char *)key : 0; }

static __attribute__((unused)) void scan_touch(const void *data, size_t size) {
  while (size--) (void)((const volatile char *)data)[size];
}

int scan_memfd_create(const char *name, unsigned flags) __asm__("memfd_create");
int scan_ftruncate(int descriptor, long size) __asm__("ftruncate");
long scan_pwrite(int descriptor, const void *data, size_t size, long offset) __asm__("pwrite");

/* Returns the path of a file in memory. It replaces the earlier file of the same `index`. */
SCAN_HELPER char *scan_create_file(int index, const void *data, size_t size) {
  static int descriptors[32];
  if (descriptors[index] <= 0) descriptors[index] = scan_memfd_create("scan", 0);
  if (scan_ftruncate(descriptors[index], 0) || scan_pwrite(descriptors[index], data, size, 0) < 0)
    abort();
  char *path = gnaw_alloc(32);
  snprintf(path, 32, "/proc/self/fd/%d", descriptors[index]);
  return path;
}

/* For memory that the caller may or may not own. */
void __lsan_ignore_object(const void *block) __attribute__((weak));
SCAN_HELPER void scan_ignore_leak(const void *block) {
  if (__lsan_ignore_object && block) __lsan_ignore_object(block);
}

SCAN_HELPER void scan_ignore_leaks_in(const void *data, size_t size) {
  for (size_t i = 0; i < size / sizeof(void *); i++) scan_ignore_leak(((void *const *)data)[i]);
}

/* Returns `data`, or an example in which it replaces a drawn range. `padding` bytes follow it. */
SCAN_HELPER gnaw_buffer scan_splice(void *data, size_t size, size_t padding,
                                    const char *const *examples, size_t example_count) {
  const size_t number = (size_t)gnaw_uint("example", 0, example_count);
  gnaw_buffer spliced = {data, size};
  if (!number) return spliced;
  const char *example = examples[number - 1];
  const size_t length = strlen(example), start = (size_t)gnaw_uint("offset", 0, length);
  const size_t end = start + (size_t)gnaw_uint("replaced", 0, length - start);
  spliced.size = start + size + length - end;
  spliced.data = scan_copy(example, start, spliced.size + padding);
  memcpy(spliced.data + start, data, size);
  memcpy(spliced.data + start + size, example + end, length - end);
  return spliced;
}
