/* A libFuzzer harness that does not use gnaw. Only its own mutator can write the secret. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size);

static int initialization_count;

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  initialization_count += *argc > 0 && *(*argv)[*argc - 1] && !(*argv)[*argc];
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  static const uint8_t secret[] = {'[', 'k', 'e', 'y', '!', '?', ']'};
  size = LLVMFuzzerMutate(data, size, max_size);
  if (seed % 64 != 0 || size + sizeof secret > max_size) return size;
  memcpy(data + size, secret, sizeof secret);
  return size + sizeof secret;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (initialization_count != 1) exit(initialization_count);
  uint64_t window = 0;
  for (size_t i = 0; i < size; i++) {
    window = window << 8 | data[i];
    if ((window << 8) % 1000000007 * ((window << 8) % 998244353) == 664556330563044900U) abort();
  }
  return size == 3 ? -1 : 0;
}
