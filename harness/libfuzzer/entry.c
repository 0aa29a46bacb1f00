/* The engine's entry points for a program of properties, in one object file so that the linker
 * drops none of them. There is no crossover hook: libFuzzer would call it in half of all runs. */
#include "api/registry.h"
#include "libfuzzer/start.h"
#include "libfuzzer/unsupervised.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Defined here so that GNAW_PROPERTY links this file even where the engine has weak entry points of
 * its own, as honggfuzz has. */
void gnaw_register_(struct gnaw_property_ *property, const char *location, const char *name,
                    void (*body)(void)) {
  gnaw_add_property(property, location, name, body);
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
  GNAW_EMBED_MARKER_STRING("gnaw: a fuzz program of properties");
  gnaw_start_fuzz_program(argc, argv);
  return 0;
}

/* A tail call, because ClusterFuzz would name this frame's file in every crash state. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
#ifdef __clang__
  [[clang::musttail]]
#endif
  return gnaw_run_unsupervised_input(data, size);
}
