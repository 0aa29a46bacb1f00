#include "libfuzzer/start.h"

#include "cli/dispatch.h"
#include "execution/raw_target.h"
#include "libfuzzer/custom_mutator.h"
#include "libfuzzer/detect_engine.h"
#include "libfuzzer/libfuzzer_arguments.h"
#include "libfuzzer/supervised.h"
#include "libfuzzer/unsupervised.h"

#include <stdlib.h>

static struct gnaw_options fuzz_options;

void gnaw_start_fuzz_program(int *argc, char ***argv) {
  if (fuzz_options.program) return;
  gnaw_pause_interceptor_checks();
  gnaw_allow_unrun();
  struct gnaw_error error;
  if (!gnaw_parse_options(&fuzz_options, *argc, *argv, true, &error))
    exit((int)gnaw_report_error(&error));
  /* Only libFuzzer can run inside a worker. */
  fuzz_options.is_unsupervised |= !gnaw_is_engine_libfuzzer() && gnaw_is_fuzzing(&fuzz_options);
  if (!fuzz_options.is_unsupervised) exit((int)gnaw_run_supervised_fuzzer(&fuzz_options));
  gnaw_start_unsupervised_run(&fuzz_options, argc, argv);
  gnaw_resume_interceptor_checks();
}

[[gnu::weak,
  gnu::alias("gnaw_mutate_engine_input")]] typeof(gnaw_mutate_engine_input) LLVMFuzzerCustomMutator;

size_t gnaw_mutate_engine_input(uint8_t *data, size_t size, size_t max_size, unsigned seed) {
  /* The executable's weak definition hides one in a shared library. */
  const struct gnaw_raw_target *target = gnaw_get_raw_target();
  if (target && target->mutate) return target->mutate(data, size, max_size, seed);
  gnaw_pause_interceptor_checks();
  (fuzz_options.is_unsupervised ? gnaw_refill_dummy_allocations : gnaw_end_supervised_loading)();
  size = gnaw_run_custom_mutator(data, size, max_size, seed);
  gnaw_resume_interceptor_checks();
  return size;
}
