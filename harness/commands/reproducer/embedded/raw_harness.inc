#include <stdint.h>

int repro_test_one_input(const uint8_t *data, size_t size) __asm__("LLVMFuzzerTestOneInput");

GNAW_PROPERTY(LLVMFuzzerTestOneInput) {
  const gnaw_buffer input = gnaw_file("data");
  const void *original = repro_copy(input.data, input.size);
  repro_test_one_input(input.data, input.size);
  GNAW_CHECK(__builtin_memcmp(input.data, original, input.size) == 0); /* the input is const */
}
