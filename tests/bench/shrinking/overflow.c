/* A heap overflow that needs 20 bytes with an X before a Y, for gnaw and for plain libFuzzer. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

__attribute__((noinline)) static void copy_record(const uint8_t *data, size_t size) {
  const uint8_t *x = memchr(data, 'X', size);
  if (size < 20 || !x || !memchr(x, 'Y', size - (size_t)(x - data))) return;
  volatile uint8_t *copy = malloc(16);
  for (size_t i = 0; i < 20; i++) copy[i] = data[i];
  free((void *)copy);
}

#ifdef PLAIN_TARGET
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  copy_record(data, size);
  return 0;
}
#else
#include <gnaw.h>

GNAW_PROPERTY(overflow) {
  gnaw_buffer record = gnaw_file("record");
  copy_record(record.data, record.size);
}
#endif
