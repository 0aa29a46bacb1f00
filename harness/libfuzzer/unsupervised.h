/* An unsupervised run: the engine keeps its signals, its artifacts and its exit codes. A failure is
 * logged once and aborts, and nothing is shrunk. */
#ifndef GNAW_LIBFUZZER_UNSUPERVISED_H
#define GNAW_LIBFUZZER_UNSUPERVISED_H

#include "api/extension.h"
#include "cli/options.h"

/* May replace the arguments. Exits on a usage error. */
void gnaw_start_unsupervised_run(const struct gnaw_options *options, int *argc, char ***argv);

#define gnaw_run_unsupervised_input GNAW_IGNORED_FRAME(run_unsupervised_input)
int gnaw_run_unsupervised_input(const uint8_t *data, size_t size);

/* Called outside the engine's count of a run's allocations. */
void gnaw_refill_dummy_allocations(void);

#endif
