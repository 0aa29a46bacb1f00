/* Which fuzzing engine the program was linked with. */
#ifndef GNAW_LIBFUZZER_DETECT_ENGINE_H
#define GNAW_LIBFUZZER_DETECT_ENGINE_H

#include <stddef.h>
#include <stdint.h>

/* honggfuzz does not define it. */
[[gnu::weak]] int LLVMFuzzerRunDriver(int *argc, char ***argv,
                                      int (*callback)(const uint8_t *data, size_t size));

bool gnaw_is_engine_libfuzzer(void);

/* The Centipede that OSS-Fuzz builds with, which also defines libFuzzer's marker symbol. */
bool gnaw_is_engine_early_centipede(void);

#endif
