/* The symbols of OSS-Fuzz's Centipede, and its test for a usable custom mutator. */
#include <stddef.h>
#include <stdint.h>

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);
void __libfuzzer_is_present(void);
void CentipedeRunnerMain(void);

void __libfuzzer_is_present(void) {}
void CentipedeRunnerMain(void) {}

int main(void) {
  uint8_t data[64] = {0};
  return LLVMFuzzerCustomMutator(data, 1, sizeof data, 1) != 0;
}
