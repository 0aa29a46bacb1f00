/* The entry point for a raw target, whose own LLVMFuzzerTestOneInput keeps entry.c out of the link.
 * The link flags send the engine's call of LLVMFuzzerInitialize here. */
#include "execution/raw_target.h"
#include "libfuzzer/detect_engine.h"
#include "libfuzzer/start.h"
#include "libfuzzer/unsupervised.h"

#include <dlfcn.h>
#include <stdlib.h>

#pragma weak gnaw_register_
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

[[gnu::weak]] int __real_LLVMFuzzerInitialize(int *argc, char ***argv);
int __wrap_LLVMFuzzerInitialize(int *argc, char ***argv);

/* Returns the harness's own mutator, from the executable or a shared library, or nullptr. */
static typeof(LLVMFuzzerCustomMutator) *find_harness_mutator(void) {
  typeof(LLVMFuzzerCustomMutator) *volatile linked = LLVMFuzzerCustomMutator;
  if (linked != gnaw_mutate_engine_input) return linked;
  return __extension__(typeof(LLVMFuzzerCustomMutator) *)
      dlsym(RTLD_NEXT, "LLVMFuzzerCustomMutator");
}

int __wrap_LLVMFuzzerInitialize(int *argc, char ***argv) {
  GNAW_EMBED_MARKER_STRING("gnaw: a fuzz program");
  typeof(gnaw_register_) *volatile has_property_entry_points = gnaw_register_;
  if (has_property_entry_points || !gnaw_is_engine_libfuzzer())
    return __real_LLVMFuzzerInitialize ? __real_LLVMFuzzerInitialize(argc, argv) : 0;
  /* libFuzzer is starting again, and the setup has run the initializer. */
  if (gnaw_get_raw_target()) return 0;
  gnaw_register_raw_target(&(struct gnaw_raw_target){.test_one_input = LLVMFuzzerTestOneInput,
                                                     .initialize = __real_LLVMFuzzerInitialize,
                                                     .mutate = find_harness_mutator(),
                                                     .argc = argc,
                                                     .argv = argv});
  gnaw_start_fuzz_program(argc, argv);
  exit(LLVMFuzzerRunDriver(argc, argv, gnaw_run_unsupervised_input));
}
