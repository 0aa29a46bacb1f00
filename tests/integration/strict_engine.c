/* An engine that enforces the contract of honggfuzz or, with -DCENTIPEDE, of Centipede. It has weak
 * fallbacks for the target and no LLVMFuzzerRunDriver, and exits on any result but 0. */
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { RUN_COUNT = 20000, BATCH_SIZE = 10, MAX_SIZE = 64, BROKEN_CONTRACT = 99 };

struct input {
  uint8_t data[MAX_SIZE];
  size_t size;
};

__attribute__((weak)) int LLVMFuzzerInitialize(int *argc, char ***argv) {
  (void)argc, (void)argv;
  return 1;
}

__attribute__((weak)) int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  (void)data, (void)size;
  exit(BROKEN_CONTRACT);
}

static size_t change_byte(uint8_t *data, size_t size) {
  static uint32_t change_count;
  change_count++;
  data[change_count * 7 % size] = (uint8_t)(change_count * 2654435761U >> 24);
  return size;
}

#ifdef CENTIPEDE
void __libfuzzer_is_present(void) {}
void CentipedeRunnerMain(void) {}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size, unsigned seed);

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
  return change_byte(data, size < max_size ? size + 1 : max_size);
}

/* The Centipede that defines __libfuzzer_is_present uses its built-in mutator after a result of 0.
 */
static void mutate(struct input *input, unsigned seed) {
  const size_t size = LLVMFuzzerCustomMutator(input->data, input->size, MAX_SIZE, seed);
  if (size > MAX_SIZE) exit(BROKEN_CONTRACT);
  input->size = size ? size : LLVMFuzzerMutate(input->data, input->size, MAX_SIZE);
}
#else
static int comparison_count;

void __sanitizer_weak_hook_strcmp(void *code, const char *a, const char *b, int result) {
  (void)code, (void)a, (void)b, (void)result;
}
void __sanitizer_weak_hook_bcmp(void *code, const void *a, const void *b, size_t size, int result) {
  (void)code, (void)a, (void)b, (void)size, (void)result;
}
void __sanitizer_weak_hook_strnicmp(void *code, const char *a, const char *b, size_t size,
                                    int result) {
  (void)code, (void)a, (void)size, (void)result;
  comparison_count += strcmp(b, "secret") == 0;
}
void __sanitizer_weak_hook_memmem(void) { _Exit(BROKEN_CONTRACT); }

/* A sanitizer calls the hook from another object file, as this pointer does. */
__attribute__((destructor)) static void expect_string_feedback(void) {
  __typeof__(__sanitizer_weak_hook_strcmp) *volatile hook = __sanitizer_weak_hook_strcmp;
  hook(NULL, "guess", "secret", -1);
  if (comparison_count != 1) _Exit(BROKEN_CONTRACT);
}

__attribute__((weak)) size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t max_size) {
  (void)data, (void)size, (void)max_size;
  exit(BROKEN_CONTRACT);
}

static void mutate(struct input *input, unsigned seed) {
  input->size = change_byte(input->data, seed % MAX_SIZE + 1);
}
#endif

__attribute__((weak)) int main(int argc, char **argv) {
  LLVMFuzzerInitialize(&argc, &argv);
  static struct input batch[BATCH_SIZE];
  for (unsigned run = 0; run < RUN_COUNT; run += BATCH_SIZE) {
    for (unsigned i = 0; i < BATCH_SIZE; i++)
      if (LLVMFuzzerTestOneInput(batch[i].data, batch[i].size) != 0) return BROKEN_CONTRACT;
    for (unsigned i = 0; i < BATCH_SIZE; i++) mutate(&batch[i], run + i);
  }
  return 0;
}
