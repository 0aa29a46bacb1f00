/* Alone in its archive member, so that a program may have its own. */
#include "api/registry.h"
#include "cli/exit_code.h"
#include "execution/raw_target.h"
#include "report/console.h"

[[gnu::weak]] int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
[[gnu::weak]] int LLVMFuzzerInitialize(int *argc, char ***argv);
[[gnu::weak]] size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t max_size,
                                             unsigned seed);

int main(int argc, char **argv) {
  if (LLVMFuzzerTestOneInput && gnaw_get_properties()) {
    gnaw_allow_unrun();
    gnaw_print_error("this program has both properties and an LLVMFuzzerTestOneInput; link each "
                     "into a program of its own");
    return GNAW_EXIT_USAGE_ERROR;
  }
  if (LLVMFuzzerTestOneInput)
    gnaw_register_raw_target(&(struct gnaw_raw_target){.test_one_input = LLVMFuzzerTestOneInput,
                                                       .initialize = LLVMFuzzerInitialize,
                                                       .mutate = LLVMFuzzerCustomMutator,
                                                       .argc = &argc,
                                                       .argv = &argv});
  return gnaw_main(argc, argv);
}
