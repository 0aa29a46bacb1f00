/* Starts a fuzz program in one of its two modes. */
#ifndef GNAW_LIBFUZZER_START_H
#define GNAW_LIBFUZZER_START_H

#include <stddef.h>
#include <stdint.h>

/* Keeps a text in the program's file for `gnaw bundle`, which cannot ask a raw target what it is:
 * some engines give gnaw no control of one. */
#define GNAW_EMBED_MARKER_STRING(text) [[maybe_unused]] const char *volatile program_mark = (text)

/* Returns only for an unsupervised run, which the engine then drives. A later call, from a worker
 * that starts libFuzzer again, does nothing. */
void gnaw_start_fuzz_program(int *argc, char ***argv);

/* gnaw's LLVMFuzzerCustomMutator, in both modes. That name is a weak alias of this function, so a
 * raw target's own definition replaces it. */
size_t gnaw_mutate_engine_input(uint8_t *data, size_t size, size_t max_size, unsigned seed);
typeof(gnaw_mutate_engine_input) LLVMFuzzerCustomMutator;

#endif
