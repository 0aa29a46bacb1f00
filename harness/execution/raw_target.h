/* Runs an LLVMFuzzerTestOneInput harness, a raw target, as a property that draws one file. */
#ifndef GNAW_EXECUTION_RAW_TARGET_H
#define GNAW_EXECUTION_RAW_TARGET_H

#include <stddef.h>
#include <stdint.h>

struct gnaw_raw_target {
  int (*test_one_input)(const uint8_t *data, size_t size);
  /* The harness's LLVMFuzzerInitialize and LLVMFuzzerCustomMutator, or nullptr. */
  int (*initialize)(int *argc, char ***argv);
  size_t (*mutate)(uint8_t *data, size_t size, size_t max_size, unsigned seed);
  int *argc;
  char ***argv;
};

/* Registers the property. `initialize` becomes its setup, and may edit the arguments. */
void gnaw_register_raw_target(const struct gnaw_raw_target *target);

/* Returns nullptr in a program of properties. */
const struct gnaw_raw_target *gnaw_get_raw_target(void);

/* Whether the harness returned -1 for the last input, which asks the engine not to keep it. */
bool gnaw_is_raw_input_rejected(void);

#endif
